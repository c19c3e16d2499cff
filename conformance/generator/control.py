"""Branches and loops, each with its OpenCL C and its meaning side by side."""
from collections.abc import Callable
from typing import Any

import numpy as np

from .datatypes import Array
from .expressions import Expression
from .machine import Machine
from .places import Term
from .statements import Body, Statement, run


def block(body: Body) -> Statement:
    return Statement("{0}", lambda machine, self: run(self.bodies[0], machine), (), (body,))


def branch(condition: Expression, then: Body, otherwise: Body) -> Statement:
    def meaning(machine: Machine, self: Statement) -> None:
        entered, taken = machine.active, self.value(machine) != 0
        machine.active = entered & taken
        run(self.bodies[0], machine)
        remaining, machine.active = machine.active, entered & ~taken
        run(self.bodies[1], machine)
        machine.active = machine.active | remaining
    return Statement("if ({0}) {1} else {2}", meaning, (condition,), (then, otherwise))


def switch(selector: Expression, cases: tuple[Body, ...], falls_through: bool) -> Statement:
    """Its cases must not hold a `break`."""
    def meaning(machine: Machine, self: Statement) -> None:
        entered, choice = machine.active, self.value(machine) % 3
        machine.active = remaining = np.zeros_like(entered)
        for index, body in enumerate(self.bodies):
            if not (falls_through and index == 1):
                remaining, machine.active = remaining | machine.active, np.zeros_like(entered)
            machine.active = machine.active | entered & (choice == index)
            run(body, machine)
        machine.active = machine.active | remaining
    stop = "" if falls_through else " break;"
    return Statement(f"switch ({{0}} % 3) {{{{ case 0: {{1}}{stop} case 1: {{2}} break; default: {{3}} }}}}", meaning,
                     (selector,), cases)


def iterate(machine: Machine, body: Body, goes_on: Callable[[], Any], step: Callable[[], None]) -> None:
    outer = machine.broken, machine.continued
    machine.broken = np.zeros_like(machine.active)
    while machine.active.any():
        staying = goes_on()
        machine.broken = machine.broken | machine.active & ~staying
        machine.active = machine.active & staying
        machine.continued = np.zeros_like(machine.active)
        run(body, machine)
        machine.active = machine.active | machine.continued
        step()
    machine.active = machine.broken
    machine.broken, machine.continued = outer


def loop(counter: str, most: int, bounds: tuple[Expression, Expression], stride: int, body: Body) -> Statement:
    """A `uint` that may wrap, from the first of `bounds`, for the second modulo `most` iterations."""
    left = f"left_{counter}"

    def meaning(machine: Machine, self: Statement) -> None:
        def step() -> None:
            machine.assign(counter, machine.values[counter] + np.uint32(stride))
            machine.assign(left, machine.values[left] - np.uint32(1))
        machine.assign(counter, self.value(machine))
        machine.assign(left, self.value(machine, 1) % most)
        iterate(machine, self.bodies[0], lambda: machine.values[left] != 0, step)
    header = f"for (uint {counter} = {{0}}, {left} = {{1}} % {most}; {left}; --{left}, {counter} += {stride})"
    return Statement(header + " {2}", meaning, bounds, (body,), is_loop=True)


def counted_loop(counter: str, first: Term, end: Term, stride: Term, body: Body) -> Statement:
    """An `int` that indexes memory. Whoever has left keeps a value that the loop has had."""
    def meaning(machine: Machine, self: Statement) -> None:
        following = np.zeros(machine.launch.items, int) + first.meaning(machine)

        def goes_on() -> Array:
            staying: Array = following < end.meaning(machine)
            machine.values[counter] = np.where(staying, following, first.meaning(machine))
            return staying

        def step() -> None:
            following[:] += stride.meaning(machine)
        iterate(machine, self.bodies[0], goes_on, step)
    header = f"for (int {counter} = {first.code}; {counter} < {end.code}; {counter} += {stride.code})"
    return Statement(header + " {0}", meaning, (), (body,), is_loop=True)


def irreducible_loop(label: str, condition: Expression, trips: Expression, halves: tuple[Body, Body]) -> Statement:
    """Some work-items enter it in the middle. Its halves must hold no `break` or `continue`."""
    def meaning(machine: Machine, self: Statement) -> None:
        left = self.value(machine, 1) % 3
        jumping = machine.active & (self.value(machine) != 0)
        machine.active, done = machine.active & ~jumping, np.zeros_like(jumping)
        for trip in range(3):
            run(self.bodies[0], machine)
            machine.active = machine.active | jumping & (trip == 0)
            run(self.bodies[1], machine)
            done, machine.active = done | machine.active & (left == trip), machine.active & (left != trip)
        machine.active = done
    return Statement(f"{{{{ uint left_{label} = {{1}} % 3; if ({{0}}) goto {label}; "
                     f"do {{{{ {{2}} {label}: {{3}} }}}} while (left_{label}--); }}}}",
                     meaning, (condition, trips), halves)


def leave(keyword: str, condition: Expression, before: Body = ()) -> Statement:
    def meaning(machine: Machine, self: Statement) -> None:
        entered = machine.active
        machine.active = leaving = entered & (self.value(machine) != 0)
        run(self.bodies[0], machine)
        machine.active = entered & ~leaving
        if keyword == "break":
            machine.broken = machine.broken | leaving
        elif keyword == "continue":
            machine.continued = machine.continued | leaving
    return Statement(f"if ({{0}}) {{{{ {{1}} {keyword}; }}}}", meaning, (condition,), (before,))
