"""Loops that step a pointer or a 64-bit counter beside their `uint` counter."""
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import places
from .control import iterate, names_in_loop
from .datatypes import UINT, Array
from .expressions import Expression, signed
from .launch import MATRIX_WORDS, SHEET_MARGIN
from .machine import PRIVATE_ELEMENTS, Location, Machine
from .places import Place, Term, fixed
from .statements import Body, Statement

# No walk leaves its array in this many steps.
MOST_STEPS = PRIVATE_ELEMENTS - 1


@dataclass(frozen=True)
class Walk:
    """The way of a pointer through an array of `uint`."""
    pointee: str
    array: str
    start: Term
    step: Term  # never zero
    is_backward: bool

    @property
    def is_written(self) -> bool:
        return "const" not in self.pointee

    def place(self, counter: str) -> Place:
        def locate(machine: Machine) -> Location:
            index = machine.values[f"at_{counter}"]
            if self.array == "own":
                return machine.private("own", UINT), (places.components(UINT), machine.everyone, index)
            return machine.buffer(self.array), (index,)
        return Place(f"at_{counter}[0]", locate)


def argument(name: str) -> Term:
    return Term(name, lambda machine: machine.values[name])


def draw_walk(source: random.Random, is_sheet_transposed: bool) -> Walk:
    is_backward, kind = source.random() < 0.35, source.random()
    row = MOST_STEPS * is_backward
    if kind < 0.15:
        return Walk("private uint", "own", fixed(row), fixed(1), is_backward)
    if kind < 0.3 and is_sheet_transposed:
        start = Term(f"me * (length + {SHEET_MARGIN}) + {row}",
                     lambda machine: machine.everyone * (machine.values["length"] + SHEET_MARGIN) + row)
        return Walk("global uint", "sheet", start, fixed(1), is_backward)
    if kind < 0.4 and not is_sheet_transposed:
        return Walk("global uint", "sheet", places.linear(1, row, 0), argument("items"), is_backward)
    middle = MATRIX_WORDS // 2
    start = source.choice((places.linear(1, 0, middle), places.linear(1, 0, middle), places.linear(3, 0, middle),
                           fixed(middle)))
    step = source.choice((fixed(1), fixed(3), fixed(128), argument("pitch"), argument("pitch"),
                          Term("(table[9] % 7 + 1)", lambda machine: int(machine.buffer("table")[9]) % 7 + 1),
                          Term("(me % 4 + 1)", lambda machine: machine.everyone % 4 + 1)))
    return Walk(source.choice(("global const uint",) * 3 + ("const uint",)), "matrix", start, step, is_backward)


# Of the counter's name, the pointer's step and its sign. The counter falls by an amount that is known at run time.
POINTER_LOOP_SPELLINGS = (
    "for (; left_{i}; --left_{i}, {i} -= by_{i}, at_{i} {sign}= {step})",
    "for (int n = 0; n < (int)left_{i}; ++n, {i} -= by_{i}, at_{i} {sign}= {step})",
    "for (const uint* end = at_{i} {sign} left_{i} * {step}; at_{i} != end; {i} -= by_{i}, at_{i} {sign}= {step})",
)


def pointer_loop(counter: str, spelling: str, walk: Walk, most: int, trips: Expression, fall: Expression,
                 body: Body) -> Statement:
    """Runs `trips` modulo `most` times."""
    at, left, by = (f"{prefix}_{counter}" for prefix in ("at", "left", "by"))

    def meaning(machine: Machine, self: Statement) -> None:
        def step() -> None:
            machine.assign(at, machine.values[at] + walk.step.meaning(machine) * (-1 if walk.is_backward else 1))
            machine.assign(counter, machine.values[counter] - amount)
            machine.assign(left, machine.values[left] - np.uint32(1))
        amount = self.value(machine, 1)
        machine.values[at] = np.zeros(machine.launch.items, int) + walk.start.meaning(machine)
        machine.assign(left, self.value(machine) % most)
        machine.assign(counter, np.zeros_like(amount))
        iterate(machine, counter, self.bodies[0], lambda: machine.values[left] != 0, step)
    header = spelling.format(i=counter, step=walk.step.code, sign="+-"[walk.is_backward])
    return Statement(f"{{{{ {walk.pointee}* {at} = &{walk.array}[{walk.start.code}]; "
                     f"uint {left} = {{0}} % {most}, {by} = {{1}}, {counter} = 0; {header} {{2}} }}}}",
                     meaning, (trips, fall), (body,), declares=(*names_in_loop(counter), at))


@dataclass(frozen=True)
class Range:
    """Where a 64-bit counter starts and ends: OpenCL C of a `uint`, and of that start and a distance."""
    kind: str
    start: str
    end: str
    meaning: Callable[[Array, Array], tuple[Any, Any]]  # of the `uint` and the distance, both as `long`


# The first ones stay within 32 bits. The others may leave them, at the last step or long before it.
RANGES = (
    Range("ulong", "(START & 0xffff)", "FIRST + SPAN", lambda a, n: (a & 0xFFFF, (a & 0xFFFF) + n)),
    Range("long", "(short)START", "FIRST + SPAN", lambda a, n: (signed(a << 16) >> 16, (signed(a << 16) >> 16) + n)),
    Range("ulong", "(START & 3)", "SPAN", lambda a, n: (a & 3, n)),
    Range("ulong", "START", "add_sat((uint)FIRST, SPAN)", lambda a, n: (a, np.minimum(a + n, (1 << 32) - 1))),
    Range("long", "(int)START", "add_sat((int)FIRST, (int)SPAN)",
          lambda a, n: (signed(a), np.minimum(signed(a) + n, (1 << 31) - 1))),
    Range("ulong", "START", "FIRST + SPAN", lambda a, n: (a, a + n)),
    Range("long", "(int)START", "FIRST + SPAN", lambda a, n: (signed(a), signed(a) + n)),
)


def wide_loop(counter: str, extent: Range, most: int, bounds: tuple[Expression, Expression], stride: int,
              body: Body) -> Statement:
    """`counter` is the low half of the counter that ends the loop, in fewer than `most` iterations."""
    wide = f"wide_{counter}"

    def meaning(machine: Machine, self: Statement) -> None:
        def reach(value: Array) -> None:
            machine.assign(wide, value)
            machine.assign(counter, value.astype(np.uint32))
        start, trips = (self.value(machine, which).astype(np.int64) for which in range(2))
        first, end = extent.meaning(start, trips % most * stride)
        reach(first)
        iterate(machine, counter, self.bodies[0], lambda: machine.values[wide] < end,
                lambda: reach(machine.values[wide] + stride))
    end = extent.end.replace("FIRST", wide).replace("SPAN", f"({{1}} % {most} * {stride})")
    return Statement(f"{{{{ {extent.kind} {wide} = {extent.start.replace('START', '{0}')}, stop_{counter} = {end}; "
                     f"for (uint {counter} = {wide}; {wide} < stop_{counter}; {wide} += {stride}, "
                     f"{counter} += {stride}) {{2}} }}}}",
                     meaning, bounds, (body,), declares=(*names_in_loop(counter), wide))


def uses_of_wide(counter: str) -> list[Expression]:
    """Each takes a `uint`, and needs more than the low half of the 64-bit counter."""
    wide = f"wide_{counter}"
    return [
        Expression(f"((uint)({wide} >> 3) ^ {{0}})", lambda machine, a: machine.values[wide] >> 3 ^ a),
        Expression(f"(uint)((long){wide} < (int){{0}})", lambda machine, a: machine.values[wide] < signed(a)),
        Expression(f"(uint)((ulong){wide} > {{0}})", lambda machine, a: machine.values[wide].astype(np.uint64) > a),
    ]
