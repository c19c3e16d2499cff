"""OpenCL C's types. A scalar's value has an element for each work-item, and a vector's such a row per component."""
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

ENABLE_HALF = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable"
ITEM_CODE = "typedef struct { uchar tag; uint key; ushort parts[3]; float weight; ulong total; } Item;"
ELEMENTS: dict[str, np.dtype[Any]] = {
    "uchar": np.dtype(np.uint8), "short": np.dtype(np.int16), "ushort": np.dtype(np.uint16), "int": np.dtype(np.int32),
    "uint": np.dtype(np.uint32), "long": np.dtype(np.int64), "ulong": np.dtype(np.uint64),
    "half": np.dtype(np.float16), "float": np.dtype(np.float32), "double": np.dtype(np.float64),
    "Item": np.dtype([("tag", "u1"), ("key", "u4"), ("parts", "u2", 3), ("weight", "f4"), ("total", "u8")], align=True),
}


@dataclass(frozen=True)
class Type:
    element: str
    width: int = 1

    def __str__(self) -> str:
        return self.element + self.suffix

    @property
    def suffix(self) -> str:
        return str(self.width) if self.width > 1 else ""

    @property
    def dtype(self) -> np.dtype[Any]:
        return ELEMENTS[self.element]

    @property
    def scalar(self) -> "Type":
        return Type(self.element)

    @property
    def is_real(self) -> bool:
        return self.dtype.kind == "f"

    @property
    def room(self) -> int:
        """How many elements it takes in memory."""
        return 4 if self.width == 3 else self.width

    def shape(self, items: int) -> tuple[int, ...]:
        return (self.width, items) if self.width > 1 else (items,)


UINT = Type("uint")
ITEM = Type("Item")
