"""Branches, loops and jumps, each with its OpenCL C and its meaning side by side.

A construct's `name` differs from those of the constructs around it, and names its variables and labels.
"""
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .datatypes import Array
from .expressions import Expression
from .machine import Machine
from .places import Term
from .statements import Body, Statement, run


@dataclass(frozen=True)
class Exit:
    """A way out of the statements around it."""
    code: str
    target: str
    may_part: bool = True  # whether some work-items of a group may take it without the others
    leads_back_in: str = ""  # the graph whose fuel it spends


RETURN = Exit("return", "")


def break_from(name: str, may_part: bool) -> Exit:
    return Exit("break", f"{name}_end", may_part)


def continue_in(name: str) -> Exit:
    return Exit("continue", f"{name}_next")


def jump(way: Exit, condition: Expression, before: Body = (), parts: bool = False) -> Statement:
    graph = way.leads_back_in

    def meaning(machine: Machine, self: Statement) -> None:
        if graph:
            spend_fuel(machine, graph)
        entered, leaving = machine.active, self.value(machine) != 0
        machine.active = entered & leaving
        run(self.bodies[0], machine)
        machine.depart(way.target)
        machine.active = entered & ~leaving
    fuel = f"if (!left_{graph}--) goto {graph}_end;\n" * bool(graph)
    return Statement(f"{fuel}if ({{0}}) {{{{ {{1}} {way.code}; }}}}", meaning, (condition,), (before,),
                     target=way.target, parts=parts)


def spend_fuel(machine: Machine, name: str) -> None:
    """Whoever has none left goes to the end."""
    left = machine.values[f"left_{name}"]
    machine.depart(f"{name}_end", left == 0)
    machine.assign(f"left_{name}", left - np.uint32(1))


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


def dispatch(machine: Machine, name: str, selector: Array) -> None:
    """Sends each work-item to one of three labels."""
    for index in range(3):
        machine.depart(f"{name}_{index}", selector % 3 == index)


def run_labelled(machine: Machine, name: str, bodies: tuple[Body, ...]) -> None:
    for index, body in enumerate(bodies):
        machine.arrive(f"{name}_{index}")
        run(body, machine)


def switch(name: str, selector: Expression, cases: tuple[Body, ...]) -> Statement:
    """Each of the three cases falls through, unless it jumps."""
    def meaning(machine: Machine, self: Statement) -> None:
        dispatch(machine, name, self.value(machine))
        run_labelled(machine, name, self.bodies)
        machine.arrive(f"{name}_end")
    return Statement("switch ({0} % 3) {{ case 0: {1} case 1: {2} default: {3} }}", meaning, (selector,), cases,
                     declares=(f"{name}_end",))


def iterate(machine: Machine, name: str, body: Body, goes_on: Callable[[], Any], step: Callable[[], None]) -> None:
    while machine.is_anyone_active():
        machine.depart(f"{name}_end", ~goes_on())
        run(body, machine)
        machine.arrive(f"{name}_next")
        step()
    machine.arrive(f"{name}_end")


def names_in_loop(name: str) -> tuple[str, ...]:
    return name, f"{name}_next", f"{name}_end"


# Of the counter's name, its stride and the bound on the trips.
LOOP_SPELLINGS = (
    "for (uint {i} = {{0}}, left_{i} = {{1}} % {most}; left_{i}; --left_{i}, {i} += {stride}) {{2}}",
    "{{{{ uint {i} = {{0}} - {stride}, left_{i} = {{1}} % {most}; "
    "while (left_{i}--) {{{{ {i} += {stride}; {{2}} }}}} }}}}",
    "for (int {i} = {{0}}, left_{i} = {{1}} % {most}; left_{i} > 0; --left_{i}, {i} += {stride}) {{2}}",
)


def loop(counter: str, spelling: str, most: int, bounds: tuple[Expression, Expression], stride: int,
         body: Body) -> Statement:
    """A counter that may wrap, from the first of `bounds`, for the second modulo `most` iterations."""
    left = f"left_{counter}"

    def meaning(machine: Machine, self: Statement) -> None:
        def step() -> None:
            machine.assign(counter, machine.values[counter] + np.uint32(stride))
            machine.assign(left, machine.values[left] - np.uint32(1))
        machine.assign(counter, self.value(machine))
        machine.assign(left, self.value(machine, 1) % most)
        iterate(machine, counter, self.bodies[0], lambda: machine.values[left] != 0, step)
    return Statement(spelling.format(i=counter, most=most, stride=stride), meaning, bounds, (body,),
                     declares=names_in_loop(counter))


def counted_loop(counter: str, first: Term, end: Term, stride: Term, body: Body) -> Statement:
    """An `int` that indexes memory. Whoever has left keeps a value that the loop has had."""
    def meaning(machine: Machine, self: Statement) -> None:
        start, limit = first.meaning(machine), end.meaning(machine)
        following = np.zeros(machine.launch.items, int) + start

        def goes_on() -> Array:
            staying: Array = following < limit
            machine.values[counter] = np.where(staying, following, start)
            return staying

        def step() -> None:
            following[:] += stride.meaning(machine)
        iterate(machine, counter, self.bodies[0], goes_on, step)
    header = f"for (int {counter} = {first.code}; {counter} < {end.code}; {counter} += {stride.code})"
    return Statement(header + " {0}", meaning, (), (body,), declares=names_in_loop(counter))


ENTERED_LOOP_SPELLINGS = (
    "{{ uint left_NAME = {1} % 3; "
    "switch ({0} % 3) {{ case 0: do {{ {2} case 1: {3} default: {4} }} while (left_NAME--); }} }}",
    "{{ __label__ NAME_1, NAME_2; uint left_NAME = {1} % 3, way = {0} % 3; if (way == 1) goto NAME_1; "
    "if (way == 2) goto NAME_2; do {{ {2} NAME_1: {3} NAME_2: {4} }} while (left_NAME--); }}",
)


def entered_loop(name: str, spelling: str, selector: Expression, trips: Expression,
                 thirds: tuple[Body, ...]) -> Statement:
    """A `switch` or a `goto` leads to any third of it."""
    def meaning(machine: Machine, self: Statement) -> None:
        machine.assign(f"left_{name}", self.value(machine, 1) % 3)
        dispatch(machine, name, self.value(machine))
        for _ in range(3):
            run_labelled(machine, name, self.bodies)
            machine.arrive(f"{name}_next")
            spend_fuel(machine, name)
        machine.arrive(f"{name}_end")
    return Statement(spelling.replace("NAME", name), meaning, (selector, trips), thirds, declares=names_in_loop(name))


def labels_of_graph(name: str, count: int) -> list[str]:
    return [*(f"{name}_{index}" for index in range(count)), f"{name}_end"]


def graph(name: str, fuel: Expression, most: int, nodes: tuple[Body, ...]) -> Statement:
    """Labelled bodies that may jump to one another. Jumps back spend fuel, of which there is less than `most`."""
    def meaning(machine: Machine, self: Statement) -> None:
        machine.assign(f"left_{name}", self.value(machine) % most)
        for _ in range(most):
            run_labelled(machine, name, self.bodies)
            machine.depart(f"{name}_end")
        machine.arrive(f"{name}_end")
    labels = labels_of_graph(name, len(nodes))
    bodies = "".join(f"{label}: {{{index + 1}}}\n" for index, label in enumerate(labels[:-1]))
    start = f"__label__ {', '.join(labels)}; uint left_{name} = {{0}} % {most};"
    return Statement(f"{{{{ {start}\n{bodies}{name}_end:; }}}}", meaning, (fuel,), nodes, declares=tuple(labels))
