"""Statements, each with its OpenCL C and its meaning side by side. None lets two work-items race."""
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from .datatypes import Array, Type
from .expressions import Expression
from .machine import Machine
from .operations import swizzle
from .places import Place

Body = tuple["Statement", ...]


@dataclass(frozen=True)
class Statement:
    template: str  # with a field for each expression, and then for each body
    meaning: Callable[[Machine, "Statement"], None]
    expressions: tuple[Expression, ...] = ()
    bodies: tuple[Body, ...] = ()
    declares: tuple[str, ...] = ()  # the variables and targets that only its bodies see
    target: str = ""  # where it may jump to
    parts: bool = False  # whether some of a group may jump and others not

    def code(self) -> str:
        bodies = ("{\n  " + code_of(body).replace("\n", "\n  ") + "\n}" if body else "{}" for body in self.bodies)
        return self.template.format(*(expression.code() for expression in self.expressions), *bodies)

    def value(self, machine: Machine, index: int = 0) -> Array:
        return self.expressions[index].evaluate(machine)

    def of(self, *expressions: Expression) -> "Statement":
        return replace(self, expressions=expressions)


def code_of(body: Body) -> str:
    return "\n".join(statement.code() for statement in body)


def jumps_out(body: Body) -> list[Statement]:
    """The jumps in `body` whose targets lie outside it."""
    return [*(statement for statement in body if statement.target),
            *(jump for statement in body for inner in statement.bodies for jump in jumps_out(inner)
              if jump.target not in statement.declares)]


def run(body: Body, machine: Machine) -> None:
    for statement in body:
        if machine.is_anyone_active():
            statement.meaning(machine, statement)


def assignment(name: str, value: Expression) -> Statement:
    return Statement(f"{name} = {{0}};", lambda machine, self: machine.assign(name, self.value(machine)), (value,))


def partial_assignment(name: str, components: list[int], value: Expression) -> Statement:
    """Sets some components of a vector to the first ones of `value`."""
    def meaning(machine: Machine, self: Statement) -> None:
        changed = machine.variable(name, value.kind).copy()
        changed[components] = self.value(machine)[:len(components)]
        machine.assign(name, changed)
    first = list(range(len(components)))
    return Statement(f"{name}{swizzle(components)} = ({{0}}){swizzle(first)};", meaning, (value,))


def subscripted_assignment(name: str, kind: Type) -> Statement:
    """Takes an index and a scalar."""
    def meaning(machine: Machine, self: Statement) -> None:
        is_chosen = np.arange(kind.width)[:, None] == self.value(machine) % kind.width
        machine.assign(name, np.where(is_chosen, self.value(machine, 1), machine.variable(name, kind)))
    return Statement(f"{name}[{{0}} % {kind.width}] = {{1}};", meaning)


def store(place: Place, value: Expression) -> Statement:
    def meaning(machine: Machine, self: Statement) -> None:
        *operands, stored = (expression.evaluate(machine) for expression in self.expressions)
        machine.store(place.locate(machine, *operands), stored,
                      place.guard.meaning(machine, *operands) if place.guard else True)
    code = (place.writing or f"{place.template} = VALUE").replace("VALUE", f"{{{len(place.operands)}}}")
    return Statement(f"if ({place.guard.code}) {code};" if place.guard else f"{code};", meaning,
                     (*place.operands, value))


def add_to(place: Place, value: Expression) -> Statement:
    """`place` holds a `uint`, and has neither a guard nor a way of writing."""
    def meaning(machine: Machine, self: Statement) -> None:
        *operands, added = (expression.evaluate(machine) for expression in self.expressions)
        memory, index = place.locate(machine, *operands)
        machine.store((memory, index), memory[index] + added)
    return Statement(f"{place.template} += {{{len(place.operands)}}};", meaning, (*place.operands, value))


def reveal(view: str, value: Expression) -> Statement:
    """Shows bits that are the driver's choice. The judge has no opinion, but all variants must choose alike."""
    return Statement(f"choices[me] = choices[me] * 3 + {view};", lambda *_: None, (value,))
