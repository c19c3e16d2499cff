"""The judge: runs a generated kernel for all work-items at once, in NumPy."""
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .datatypes import ITEM, UINT, Array, Type
from .launch import ALIASES, Launch, before_launch, is_written, read_only

PRIVATE_ELEMENTS = 12
# These spread them over an array that needs a large stack, and over one that is too large for a bundle.
SPARSE_STRIDES = {"sparse": 512, "vast": 3072}
SUB_GROUP = 8

# Evaluates OpenCL C whose last bits are the driver's choice, such as "exp({0})", on flat arrays.
Library = Callable[[str, list[Array]], Array]
Location = tuple[Array, tuple[Array, ...]]


class Machine:
    """The state of every work-item."""

    def __init__(self, launch: Launch, library: Library) -> None:
        self.launch = launch
        self.library = library
        self.everyone = np.arange(launch.items)
        self.values: dict[str, Array] = {"me": self.everyone}
        self.written: dict[str, Array] = {}
        self.unobserved: dict[str, Array] = {}
        self.active: Array = np.ones(launch.items, bool)
        self.waiting: dict[str, Array] = {}  # who has jumped to each target
        self.define_ids()
        for name, value in launch.scalars.items():
            self.define(name, value)

    def define_ids(self) -> None:
        launch = self.launch
        group_of, place, peers = np.zeros(launch.items, int), np.zeros(launch.items, int), np.ones(launch.items, int)
        for axis in reversed(range(3)):
            position = self.everyone // math.prod(launch.size[:axis]) % launch.size[axis]
            group, local = np.divmod(position, launch.group[axis])
            extent = np.minimum(launch.group[axis], launch.size[axis] - group * launch.group[axis])
            self.values["xyz"[axis]] = self.values[f"get_global_id({axis})"] = position + launch.offset[axis]
            self.values["l" + "xyz"[axis]] = self.values[f"get_local_id({axis})"] = local
            self.values[f"get_group_id({axis})"] = group
            self.values[f"get_local_size({axis})"] = extent
            group_of = group_of * math.ceil(launch.size[axis] / launch.group[axis]) + group
            place, peers = place * extent + local, peers * extent
        self.values.update(group=group_of, place=place, peers=peers)
        self.define("items", launch.items)

    def define(self, name: str, value: int) -> None:
        self.values[name] = np.full(self.launch.items, value)

    def is_anyone_active(self) -> bool:
        return np.count_nonzero(self.active) > 0

    def depart(self, target: str, mask: Any = True) -> None:
        leaving = self.active & mask
        self.waiting[target] = leaving | self.waiting.get(target, False)
        self.active = self.active ^ leaving

    def arrive(self, target: str) -> None:
        if target in self.waiting:
            self.active = self.active | self.waiting.pop(target)

    def variable(self, name: str, kind: Type = UINT) -> Array:
        """Variables start as zero."""
        if name not in self.values:
            self.values[name] = np.zeros(kind.shape(self.launch.items), kind.dtype)
        return self.values[name]

    def assign(self, name: str, value: Array) -> None:
        self.values[name] = np.where(self.active, value, self.values.get(name, value.dtype.type(0)))

    def buffer(self, name: str) -> Array:
        if not is_written(name):
            return read_only(name, self.launch.data.element)
        name = ALIASES.get(name, name) if self.launch.is_aliased else name
        if name not in self.written:
            self.written[name] = before_launch(name, self.launch)
        return self.written[name]

    def local(self, name: str, kind: Type) -> Array:
        """Indexed by component, group and place. Every work-item first writes its place there, or an empty struct."""
        if name not in self.unobserved:
            count = math.prod(self.launch.group)
            places = np.zeros(count, kind.dtype) if kind == ITEM else np.arange(count).astype(kind.dtype)
            self.unobserved[name] = np.tile(places, (kind.width, self.values["group"][-1] + 1, 1))
        return self.unobserved[name]

    def private(self, name: str, kind: Type) -> Array:
        """Indexed by component, work-item and element."""
        if name not in self.unobserved:
            count = 2 if kind == ITEM else PRIVATE_ELEMENTS
            self.unobserved[name] = np.zeros((kind.width, self.launch.items, count), kind.dtype)
        return self.unobserved[name]

    def given(self) -> Array:
        """Each work-item's copy of the struct that is passed by value."""
        if "given" not in self.unobserved:
            self.unobserved["given"] = np.repeat(read_only("given", ""), self.launch.items)
        return self.unobserved["given"]

    def store(self, location: Location, value: Array, mask: Any = True) -> None:
        memory, index = location
        active = np.flatnonzero(self.active & mask)
        if active.size < self.launch.items:
            index = tuple(part[..., active] if np.shape(part)[-1:] == self.active.shape else part for part in index)
            value = value[..., active]
        if active.size:
            memory[index] = value
