"""The judge: runs a generated kernel for all work-items at once, in NumPy, sharing nothing with any driver."""
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

TABLE_WORDS = 1024
PRIVATE_WORDS = 12
COUNTERS = 8
PLANES = 4
SUB_GROUP = 8


@dataclass(frozen=True)
class Launch:
    size: tuple[int, ...]
    group: tuple[int, ...]
    offset: tuple[int, ...]
    scalars: tuple[int, ...]
    is_aliased: bool  # whether `planes` and `again` are the same buffer

    @property
    def items(self) -> int:
        return int(np.prod(self.size))

    @property
    def group_items(self) -> int:
        return int(np.prod(self.group))


def make_table() -> Array:
    """Mostly small numbers, so that they make plausible indices and trip counts."""
    random = np.random.default_rng(0)
    words = random.integers(0, 1 << 32, TABLE_WORDS, dtype=np.uint32)
    return np.where(random.random(TABLE_WORDS) < 0.7, words % 40, words).astype(np.uint32)


def make_buffers(launch: Launch) -> dict[str, Array]:
    """What the kernel writes, before it runs."""
    sizes = {"planes": PLANES * launch.items, "again": PLANES * launch.items, "records": PLANES * launch.items,
             "bytes": launch.items, "counters": COUNTERS}
    buffers = {name: np.arange(size).astype(np.uint8 if name == "bytes" else np.uint32) for name, size in sizes.items()}
    if launch.is_aliased:
        buffers["again"] = buffers["planes"]
    return buffers


class Machine:
    """The state of every work-item. Each array in `values` has an element for each."""

    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.table = make_table()
        self.buffers = make_buffers(launch)
        self.everyone = np.arange(launch.items)
        self.values: dict[str, Array] = {"me": self.everyone.astype(np.uint32)}
        self.group_of = np.zeros(launch.items, int)
        place = np.zeros(launch.items, int)
        for axis in reversed(range(3)):
            position = self.everyone // int(np.prod(launch.size[:axis])) % launch.size[axis]
            group, local = np.divmod(position, launch.group[axis])
            self.define(f"get_global_id({axis})", position + launch.offset[axis])
            self.define(f"get_local_id({axis})", local)
            self.define(f"get_group_id({axis})", group)
            self.define(f"get_local_size({axis})", launch.group[axis])
            self.group_of = self.group_of * (launch.size[axis] // launch.group[axis]) + group
            place = place * launch.group[axis] + local
        self.define("place", place)
        self.define("items", launch.items)
        for index, scalar in enumerate(launch.scalars):
            self.define(f"s{index}", scalar)
        self.private = np.zeros((launch.items, PRIVATE_WORDS), np.uint32)
        self.shared = np.zeros((launch.items // launch.group_items, launch.group_items), np.uint32)
        self.active: Array = np.ones(launch.items, bool)
        self.broken: Array = ~self.active
        self.continued: Array = ~self.active

    def define(self, name: str, value: Any) -> None:
        self.values[name] = np.broadcast_to(np.asarray(value).astype(np.uint32), self.everyone.shape)

    def assign(self, name: str, value: Array) -> None:
        self.values[name] = np.where(self.active, value, self.values.get(name, value)).astype(np.uint32)

    def store(self, memory: Array, index: Any, value: Array) -> None:
        active_index = tuple(part[self.active] for part in index) if isinstance(index, tuple) else index[self.active]
        memory[active_index] = value[self.active]
