"""Makes a race-free kernel and a launch for it from a seed."""
import random
from dataclasses import dataclass, replace

import numpy as np

from . import expressions as ex
from . import statements as st
from .expressions import Expression
from .machine import PRIVATE_WORDS, Array, Launch, Machine
from .statements import Body, Statement

VARYING = ("v0", "v1", "v2", "v3")
UNIFORM = ("u0", "u1")
SCALARS = 3
GROUPS = ((1, 1, 1), (3, 1, 1), (7, 2, 1), (8, 4, 1), (16, 4, 1), (16, 8, 1), (2, 8, 2), (1, 16, 1),
          (24, 1, 1), (32, 1, 1), (32, 2, 1), (37, 1, 1), (64, 1, 1), (64, 1, 1), (128, 1, 1))
OFFSETS = (5, 250, (1 << 31) - 20, (1 << 32) - 20)

HEAD = """#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
uint sum3(uint3 v) { return v.x + v.y + v.z; }
kernel void k(global const uint* table, global uint* planes, global uint* again, global uint* records,
              global uchar* bytes, global uint* counters, uint s0, uint s1, uint s2%s) {
#define FROM_ZERO(axis) (get_global_id(axis) - get_global_offset(axis))
uint me = (FROM_ZERO(2) * get_global_size(1) + FROM_ZERO(1)) * get_global_size(0) + FROM_ZERO(0);
uint items = get_global_size(0) * get_global_size(1) * get_global_size(2);
uint v0 = 0, v1 = 0, v2 = 0, v3 = 0, u0 = 0, u1 = 0;
"""
PLACE = """uint place = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
uint peers = get_local_size(0) * get_local_size(1) * get_local_size(2);
"""


@dataclass(frozen=True)
class Case:
    body: Body
    launch: Launch

    @property
    def uses_local_memory(self) -> bool:
        return "shared[" in st.code_of(self.body)

    def source(self) -> str:
        """Declares only what the body uses, since much depends on a kernel's doing without."""
        code = st.code_of(self.body)
        lines = [HEAD % (", local uint* shared" if self.uses_local_memory else "")]
        lines += [PLACE] * ("place" in code or self.uses_local_memory)
        lines += [f"uint own[{PRIVATE_WORDS}] = {{0}};\n"] * ("own[" in code)
        lines += ["shared[place] = 0; SYNC;\n"] * self.uses_local_memory
        return "".join(lines) + code + "\n}\n"

    def expected(self) -> dict[str, Array]:
        machine = Machine(self.launch)
        for name in VARYING + UNIFORM:
            machine.define(name, 0)
        with np.errstate(over="ignore"):
            st.run(self.body, machine)
        return machine.buffers


@dataclass(frozen=True)
class Scope:
    """What may stand at some place in the kernel."""
    depth: int = 0
    counters: tuple[str, ...] = ()
    uniform_counters: tuple[str, ...] = ()
    is_together: bool = True  # all work-items that have not returned are here
    may_break: bool = False
    may_part_from_loop: bool = False  # no barrier follows in the loop, so any work-item may leave it
    trips: int = 1


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.uses_groups = self.chance(0.6)
        self.uses_barriers = self.uses_groups and self.chance(0.75)
        self.uses_sub_groups = self.uses_barriers and self.chance(0.15)
        self.uses_private = self.chance(0.3)
        self.may_return = not self.uses_sub_groups and self.chance(0.5)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def number(self) -> int:
        if self.chance(0.8):
            return self.random.choice((0, 1, 1, 2, 3, 4, 5, 7, 8, 15, 16, 31, 32, 37, 63, 64, 100, 255, 256, 300))
        return (self.random.choice((1 << 8, 1 << 15, 1 << 31, 1 << 32)) - self.random.randrange(40)) % (1 << 32)

    def uniform(self, scope: Scope, depth: int = 1) -> Expression:
        if depth > 0 and self.chance(0.25):
            operation = self.random.choice(ex.INDEXING + ex.TABLE_READS[:4])
            return operation.of(*(self.uniform(scope, depth - 1) for _ in range(operation.arity)))
        names = [*UNIFORM, *scope.uniform_counters * 2, *(f"s{index}" for index in range(SCALARS))]
        names += ["get_group_id(0)", "get_group_id(1)", "get_local_size(0)"] * self.uses_groups
        return ex.constant(self.number()) if self.chance(0.55) else ex.named(self.random.choice(names))

    def index(self, scope: Scope, depth: int = 2) -> Expression:
        """Something that mostly grows with an id."""
        if depth > 0 and self.chance(0.7):
            other = self.index(scope, 0) if self.chance(0.15) else self.uniform(scope)
            return self.random.choice(ex.INDEXING).of(self.index(scope, depth - 1), other)
        names = ["get_global_id(0)"] * 3 + ["get_global_id(1)", "me", "v0", *scope.counters * 3]
        names += ["get_local_id(0)", "get_local_id(0)", "get_local_id(1)", "place"] * self.uses_groups
        return ex.named(self.random.choice(names))

    def value(self, scope: Scope, depth: int = 2) -> Expression:
        kind = self.random.random()
        if depth == 0 or kind < 0.2:
            return ex.named(self.random.choice(VARYING)) if self.chance(0.7) else self.uniform(scope)
        if kind < 0.35:
            return self.index(scope)
        if kind < 0.6:
            index = self.index(scope) if self.chance(0.8) else self.value(scope, 0)
            return self.random.choice(ex.TABLE_READS).of(index)
        if kind < 0.7 and self.uses_private:
            return ex.PRIVATE_READ.of(self.value(scope, 0))
        operation = self.random.choice(ex.ARITHMETIC)
        return operation.of(*(self.value(scope, depth - 1) for _ in range(operation.arity)))

    def condition(self, scope: Scope, is_uniform: bool) -> Expression:
        if is_uniform:
            return self.random.choice(ex.COMPARISONS).of(self.uniform(scope), self.uniform(scope))
        if self.chance(0.3):
            return ex.AND.of(self.value(scope, 1), ex.constant(self.random.choice((1, 2, 3, 8))))
        return self.random.choice(ex.COMPARISONS).of(self.index(scope), self.uniform(scope))

    def body(self, scope: Scope, most: int = 3) -> Body:
        inner = replace(scope, depth=scope.depth + 1)
        return tuple(self.statement(inner) for _ in range(self.random.randint(most // 3, most)))

    def loop(self, scope: Scope) -> Statement:
        counter = f"i{scope.depth}"
        most = self.random.choice((3, 5, 9, 40) if scope.trips < 9 else (3,))
        has_uniform_start, has_uniform_length = self.chance(0.5), self.chance(0.6)
        is_together = scope.is_together and has_uniform_length and self.chance(0.6)
        inner = replace(scope, counters=(*scope.counters, counter), is_together=is_together, may_break=True,
                        uniform_counters=scope.uniform_counters + (counter,) * has_uniform_start,
                        may_part_from_loop=not is_together, trips=scope.trips * most)
        bounds = (self.uniform(scope) if has_uniform_start else self.index(scope, 1),
                  self.uniform(scope) if has_uniform_length else self.value(scope, 1))
        return st.loop(counter, most, bounds, self.random.choice((1, 1, 2, 64, 100)), self.body(inner))

    def control(self, scope: Scope) -> Statement:
        is_uniform = self.chance(0.35)
        inner = replace(scope, is_together=scope.is_together and is_uniform)
        kind = self.random.random()
        if kind < 0.4:
            return self.loop(scope)
        if kind < 0.5:
            cases = tuple(self.body(replace(inner, may_break=False), 2) for _ in range(3))
            return st.switch(self.uniform(scope) if is_uniform else self.value(scope, 1), cases)
        otherwise = self.body(inner) if self.chance(0.5) else ()
        return st.branch(self.condition(scope, is_uniform), self.body(inner), otherwise)

    def together(self, scope: Scope) -> Statement:
        name = self.random.choice(VARYING)
        if self.uses_sub_groups and self.chance(0.5):
            return st.sub_group_sum(name).of(self.value(scope))
        if self.uses_barriers and self.chance(0.75):
            return st.exchange(name, self.chance(0.25)).of(self.value(scope), self.index(scope))
        return st.assignment(self.random.choice(UNIFORM), self.uniform(scope, 2))

    def statement(self, scope: Scope) -> Statement:
        if scope.depth < 4 and self.chance(0.35):
            return self.control(scope)
        if scope.may_break and (scope.may_part_from_loop or scope.is_together) and self.chance(0.2):
            keyword = self.random.choice(("break", "continue"))
            return st.leave(keyword, self.condition(scope, not scope.may_part_from_loop))
        if scope.is_together and self.chance(0.35 if self.uses_barriers else 0.1):
            return self.together(scope)
        if self.may_return and self.chance(0.06):
            return st.leave("return", self.condition(scope, False))
        if self.uses_private and self.chance(0.25):
            return st.STORE_PRIVATE.of(self.value(scope, 0), self.value(scope))
        if self.chance(0.05):
            return st.COUNT.of(self.value(scope, 0), self.value(scope, 1))
        if self.chance(0.25):
            return self.random.choice(st.UPDATES).of(self.value(scope))
        name = self.random.choice(VARYING)
        value = self.value(scope)
        return st.assignment(name, ex.ADD.of(ex.named(name), value) if self.chance(0.6) else value)

    def launch(self) -> Launch:
        group = self.random.choice(GROUPS)
        is_flat = group[1] == 1 and self.chance(0.7)
        counts = (self.random.choice((1, 2, 3, 5)) * (20 if group[0] < 4 and is_flat else 1),
                  1 if is_flat else self.random.choice((1, 2, 4)), 1 if is_flat else self.random.choice((1, 1, 2)))
        offset = (self.random.choice(OFFSETS), 3, 0) if self.chance(0.25) else (0, 0, 0)
        return Launch(tuple(size * count for size, count in zip(group, counts)), group, offset,
                      tuple(self.number() for _ in range(SCALARS)), is_aliased=self.chance(0.2))

    def case(self) -> Case:
        scope = Scope()
        start = tuple(st.assignment(name, self.index(scope) if name == "v0" else self.value(scope, 1))
                      for name in VARYING)
        end = tuple(st.plane_update("planes", plane).of(ex.named(name)) for plane, name in enumerate(VARYING))
        return Case(start + self.body(scope, 7) + end, self.launch())


def generate(seed: int) -> Case:
    return Generator(seed).case()
