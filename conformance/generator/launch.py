"""A launch of a generated kernel, and the arguments that it may have."""
import functools
import math
from dataclasses import dataclass

import numpy as np

from .datatypes import ELEMENTS, Array, Type

TABLE_WORDS = 1024
INPUT_ELEMENTS = 1 << 18
MATRIX_WORDS = 1 << 14
CATALOGUE_ITEMS = 64
WEIGHTS = 81
PLANES = 4
COUNTERS = 8
EDGE_WORDS = 64
LARGEST_GROUP = 256
LONGEST_STRIP = 8
SUMS = 28
SHEET_MARGIN = 2
LOCK_WORDS = 32
LINK_WORDS = 8

# Each parameter's declaration, where E is the kernel's element type. Kernels never write what is `const`.
PARAMETERS = {
    "table": "global const uint*", "in": "global const {E}*", "filter": "constant {E}*",
    "catalogue": "global const Item*", "matrix": "global const uint*",
    "result": "global uint*", "planes": "global uint*", "again": "global uint*", "records": "global uint*",
    "bytes": "global uchar*", "edge": "global uint*", "once": "global uint*", "board": "global uint*",
    "counters": "global uint*", "locks": "global uint*", "guarded": "global uint*", "links": "global uint*",
    "sheet": "global uint*", "sheet_again": "global uint*", "quads": "global uint*", "choices": "global uint*",
    "reals": "global float*", "things": "global Item*", "pieces": "global {E}*",
    "out": "global {E}*", "picture": "global {E}*", "rows": "global {E}*", "rows_again": "global {E}*",
    "totals": "global {E}*", "scratch": "local uint*",
    "s0": "uint", "s1": "uint", "s2": "uint", "width": "int", "height": "int", "depth": "int", "row": "int",
    "length": "int", "pitch": "int", "zero": "uint", "greatest": "int", "p0": "{E}", "p1": "{E}", "given": "Item",
}
ALIASES = {"again": "planes", "rows_again": "rows", "sheet_again": "sheet"}
# What is left in these depends on the order of the work-items, and on the driver's choice.
UNORDERED, CHOSEN = "locks", "choices"


@dataclass(frozen=True)
class Launch:
    data: Type  # what `in`, `out` and their like hold
    size: tuple[int, ...]
    group: tuple[int, ...]
    offset: tuple[int, ...]
    scalars: dict[str, int]
    reals: dict[str, float]
    is_aliased: bool  # whether each of `ALIASES` is the same buffer as its original

    def describe(self, parameters: list[str]) -> str:
        values: dict[str, object] = {
            **self.scalars, **{name: f"{value:+}" for name, value in self.reals.items()},
            **{name: "-nan" for name, value in self.reals.items() if math.isnan(value) and np.signbit(value)},
            **(ALIASES if self.is_aliased else {})}
        arguments = "".join(f" {name}={values[name]}" for name in parameters if name in values)
        return f"global={self.size} local={self.group} offset={self.offset}{arguments}"

    @property
    def most_sums(self) -> int:
        return min(SUMS, 3 * SUMS // self.data.width)

    @functools.cached_property
    def items(self) -> int:
        return math.prod(self.size)

    @property
    def is_ragged(self) -> bool:
        return any(size % group for size, group in zip(self.size, self.group))


def random_elements(element: str, count: int) -> Array:
    """Mostly small numbers, so that they make plausible indices and trip counts, and sums stay finite."""
    random = np.random.default_rng(count)
    dtype = ELEMENTS[element]
    if dtype.fields:
        items = np.zeros(count, dtype)
        for field in dtype.fields:
            items[field] = random.integers(0, 250, items[field].shape)
        return items
    if dtype.kind == "f":
        odd = random.choice([0.0, -0.0, 1.0, -1.0, 0.5, 255.5, 3e9, -1e30, 1e-40, 1e5], count)
        with np.errstate(over="ignore"):
            return np.where(random.random(count) < 0.97, random.uniform(-4, 4, count), odd).astype(dtype)
    bits = np.frombuffer(random.bytes(count * dtype.itemsize), dtype)
    return np.where(random.random(count) < 0.7, bits % 40, bits).astype(dtype)


@functools.cache
def read_only(name: str, element: str) -> Array:
    shapes = {"table": ("uint", TABLE_WORDS), "in": (element, INPUT_ELEMENTS), "filter": (element, WEIGHTS),
              "catalogue": ("Item", CATALOGUE_ITEMS), "given": ("Item", 1), "matrix": ("uint", MATRIX_WORDS)}
    return random_elements(*shapes[name])


def is_written(name: str) -> bool:
    return "global" in PARAMETERS[name] and "const" not in PARAMETERS[name]


def before_launch(name: str, launch: Launch) -> Array:
    """What a buffer that the kernel writes starts with."""
    items, width = launch.items, launch.data.width
    if name == "things":
        return np.resize(read_only("catalogue", ""), items)
    if name in ("locks", "links"):
        return np.zeros(LOCK_WORDS + items * LINK_WORDS, np.uint32)
    if name == "counters":  # of either sign, and with many bits to clear
        return np.arange(10 * COUNTERS, dtype=np.uint32) * np.uint32(0x9E3779B9)
    if name == "reals":
        return np.resize(np.array([0, 9, -7], np.float32), 5 * COUNTERS)
    data = {"out": (2 * items + 1) * width, "picture": launch.scalars["width"] * launch.scalars["height"] * width,
            "totals": launch.most_sums * items * width, "pieces": 2 * items + 16}
    if "{E}" in PARAMETERS[name]:
        return np.resize(read_only("in", launch.data.element)[:997], data.get(name, launch.scalars["row"] * items))
    counts = {"result": items, "bytes": items, "board": 8 * items + LARGEST_GROUP, "edge": EDGE_WORDS,
              "once": COUNTERS, "guarded": LOCK_WORDS, "quads": 2 * items + 16,
              **dict.fromkeys(("sheet", "sheet_again"), (launch.scalars["length"] + SHEET_MARGIN) * items)}
    return np.arange(counts.get(name, PLANES * items)).astype(np.uint8 if name == "bytes" else np.uint32)
