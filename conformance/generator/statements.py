"""Statements, each with its OpenCL C and its meaning side by side. None lets two work-items race."""
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from .expressions import Expression
from .machine import COUNTERS, PLANES, PRIVATE_WORDS, SUB_GROUP, Array, Machine

Body = tuple["Statement", ...]


@dataclass(frozen=True)
class Statement:
    template: str  # with a field for each expression, and then for each body
    meaning: Callable[[Machine, "Statement"], None]
    expressions: tuple[Expression, ...] = ()
    bodies: tuple[Body, ...] = ()
    is_loop: bool = False

    def code(self) -> str:
        bodies = ("{\n" + "".join(f"  {line}\n" for line in code_of(body).splitlines()) + "}" for body in self.bodies)
        return self.template.format(*(expression.code() for expression in self.expressions), *bodies)

    def value(self, machine: Machine, index: int = 0) -> Array:
        return self.expressions[index].evaluate(machine)

    def of(self, *expressions: Expression) -> "Statement":
        return replace(self, expressions=expressions)


def code_of(body: Body) -> str:
    return "\n".join(statement.code() for statement in body)


def run(body: Body, machine: Machine) -> None:
    for statement in body:
        if machine.active.any():
            statement.meaning(machine, statement)


def assignment(name: str, value: Expression) -> Statement:
    return Statement(f"{name} = {{0}};", lambda machine, self: machine.assign(name, self.value(machine)), (value,))


# ---------------------------------------------------------------- memory


def update(buffer: str, index_code: str, index: Callable[[Machine], Array]) -> Statement:
    """Adds to an element that belongs to this work-item alone."""
    def meaning(machine: Machine, self: Statement) -> None:
        memory = machine.buffers[buffer]
        machine.store(memory, index(machine), memory[index(machine)] * 3 + self.value(machine))
    return Statement(f"{buffer}[{index_code}] = {buffer}[{index_code}] * 3 + {{0}};", meaning)


def plane_update(buffer: str, plane: int) -> Statement:
    if plane == 0:
        return update(buffer, "items - 1 - me", lambda machine: machine.everyone[::-1])
    return update(buffer, f"{plane} * items + me", lambda machine: plane * machine.launch.items + machine.everyone)


def record_update(field: int) -> Statement:
    return update("records", f"me * {PLANES} + {field}", lambda machine: machine.everyone * PLANES + field)


def store_record(machine: Machine, self: Statement) -> None:
    for field in range(PLANES):
        machine.store(machine.buffers["records"], machine.everyone * PLANES + field, self.value(machine) + field)


def store_private(machine: Machine, self: Statement) -> None:
    machine.store(machine.private, (machine.everyone, self.value(machine) % PRIVATE_WORDS), self.value(machine, 1))


def count(machine: Machine, self: Statement) -> None:
    active = machine.active
    np.add.at(machine.buffers["counters"], self.value(machine)[active] % COUNTERS, self.value(machine, 1)[active])


UPDATES = [
    *(plane_update(buffer, plane) for buffer in ("planes", "again") for plane in range(PLANES)),
    *(record_update(field) for field in range(PLANES)),
    update("bytes", "me", lambda machine: machine.everyone),
    Statement("vstore4((uint4)(0, 1, 2, 3) + {0}, me, records);", store_record),
]
STORE_PRIVATE = Statement(f"own[{{0}} % {PRIVATE_WORDS}] = {{1}};", store_private)
COUNT = Statement(f"atomic_add(&counters[{{0}} % {COUNTERS}], {{1}});", count)

# ---------------------------------------------------------------- working together


def exchange(name: str, is_atomic: bool) -> Statement:
    """Writes local memory, and reads it after a barrier. Takes the value and an index."""
    def meaning(machine: Machine, self: Statement) -> None:
        active, value = machine.active, self.value(machine)
        index = self.value(machine, 1) % machine.launch.group_items
        if is_atomic:
            np.add.at(machine.shared, (machine.group_of[active], index[active]), value[active])
        else:
            machine.store(machine.shared, (machine.group_of, machine.values["place"]), value)
        machine.assign(name, machine.shared[machine.group_of, index])
    write = "atomic_add(&shared[{1} % peers], {0});" if is_atomic else "shared[place] = {0};"
    return Statement(f"{write} SYNC; {name} = shared[{{1}} % peers]; SYNC;", meaning)


def sub_group_sum(name: str) -> Statement:
    def meaning(machine: Machine, self: Statement) -> None:
        sub_group = machine.group_of * machine.launch.group_items + machine.values["place"] // SUB_GROUP
        sums = np.zeros(machine.launch.items, np.uint32)
        np.add.at(sums, sub_group, self.value(machine))
        machine.assign(name, sums[sub_group])
    return Statement(f"{name} = sub_group_reduce_add({{0}});", meaning)


# ---------------------------------------------------------------- control flow


def run_each(machine: Machine, bodies: tuple[Body, ...], choice: Array) -> None:
    entered, remaining = machine.active, np.zeros_like(machine.active)
    for index, body in enumerate(bodies):
        machine.active = entered & (choice == index)
        run(body, machine)
        remaining |= machine.active
    machine.active = remaining


def branch(condition: Expression, then: Body, otherwise: Body) -> Statement:
    def meaning(machine: Machine, self: Statement) -> None:
        run_each(machine, self.bodies, self.value(machine) == 0)
    return Statement("if ({0}) {1} else {2}", meaning, (condition,), (then, otherwise))


def switch(selector: Expression, cases: tuple[Body, ...]) -> Statement:
    """Its cases must not hold a `break`."""
    template = "switch ({0} % 3) {{ case 0: {1} break; case 1: {2} break; default: {3} }}"
    return Statement(template, lambda machine, self: run_each(machine, self.bodies, self.value(machine) % 3),
                     (selector,), cases)


def loop(counter: str, most: int, bounds: tuple[Expression, Expression], stride: int, body: Body) -> Statement:
    """From the first of `bounds`, for the second modulo `most` iterations."""
    def meaning(machine: Machine, self: Statement) -> None:
        outer = machine.broken, machine.continued
        machine.assign(counter, self.value(machine))
        left = self.value(machine, 1) % most
        machine.broken = np.zeros_like(machine.active)
        while machine.active.any():
            machine.broken = machine.broken | machine.active & (left == 0)
            machine.active = machine.active & (left != 0)
            machine.continued = np.zeros_like(machine.active)
            run(self.bodies[0], machine)
            machine.active = machine.active | machine.continued
            machine.assign(counter, machine.values[counter] + stride)
            left = left - 1
        machine.active = machine.broken
        machine.broken, machine.continued = outer
    trips = f"left{counter}"
    header = f"for (uint {counter} = {{0}}, {trips} = {{1}} % {most}; {trips}; --{trips}, {counter} += {stride})"
    return Statement(header + " {2}", meaning, bounds, (body,), is_loop=True)


def leave(keyword: str, condition: Expression) -> Statement:
    def meaning(machine: Machine, self: Statement) -> None:
        leaving = machine.active & (self.value(machine) != 0)
        machine.active = machine.active & ~leaving
        if keyword == "break":
            machine.broken = machine.broken | leaving
        elif keyword == "continue":
            machine.continued = machine.continued | leaving
    return Statement(f"if ({{0}}) {keyword};", meaning, (condition,))
