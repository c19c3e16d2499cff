"""Statements, each with its OpenCL C and its meaning side by side. None lets two work-items race."""
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import places
from .datatypes import UINT, Array, Type
from .expressions import Expression
from .launch import COUNTERS
from .machine import SUB_GROUP, Machine
from .operations import swizzle
from .places import Place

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


def partial_assignment(name: str, components: list[int], value: Expression) -> Statement:
    """Sets some components of a vector to the first ones of `value`."""
    def meaning(machine: Machine, self: Statement) -> None:
        changed = machine.variable(name, value.kind).copy()
        changed[components] = self.value(machine)[:len(components)]
        machine.assign(name, changed)
    first = list(range(len(components)))
    return Statement(f"{name}{swizzle(components)} = ({{0}}){swizzle(first)};", meaning, (value,))


def store(place: Place, value: Expression) -> Statement:
    def meaning(machine: Machine, self: Statement) -> None:
        *operands, stored = (expression.evaluate(machine) for expression in self.expressions)
        machine.store(place.locate(machine, *operands), stored,
                      place.guard.meaning(machine, *operands) if place.guard else True)
    code = (place.writing or f"{place.template} = VALUE").replace("VALUE", f"{{{len(place.operands)}}}")
    return Statement(f"if ({place.guard.code}) {code};" if place.guard else f"{code};", meaning,
                     (*place.operands, value))


# ---------------------------------------------------------------- atomics, whose order must not show

ATOMICS: dict[str, Any] = {"add": np.add, "max": np.maximum, "min": np.minimum, "or": np.bitwise_or,
                           "xor": np.bitwise_xor}


def count(operation: str) -> Statement:
    """Takes an index and a value. Each operation has counters of its own."""
    first = COUNTERS * list(ATOMICS).index(operation)

    def meaning(machine: Machine, self: Statement) -> None:
        index, value = (self.value(machine, which)[machine.active] for which in range(2))
        ATOMICS[operation].at(machine.buffer("counters"), first + index % COUNTERS, value)
    return Statement(f"atomic_{operation}(&counters[{first} + {{0}} % {COUNTERS}], {{1}});", meaning)


def draw_tickets(machine: Machine, _: Statement) -> None:
    counters = machine.buffer("counters")
    tickets = counters[62] + np.arange(machine.active.sum(), dtype=np.uint32)
    counters[62:] += np.array([tickets.size, (tickets * tickets).sum(dtype=np.uint32)], np.uint32)


def add_under_lock(machine: Machine, self: Statement) -> None:
    machine.buffer("locked")[1:] += self.value(machine)[machine.active].sum(dtype=np.uint32)


TICKET = Statement("{{ uint n = atomic_inc(&counters[62]); atomic_add(&counters[63], n * n); }}", draw_tickets)
LOCKED = Statement("while (atomic_cmpxchg(locked, 0, 1)); FENCE; locked[1] += {0}; FENCE; atomic_xchg(locked, 0);",
                   add_under_lock)

# ---------------------------------------------------------------- working together
# What a group shares is written only between two barriers, so it may be read anywhere else.


def publish(name: str, value: Expression) -> Statement:
    place = places.shared(name, places.OWN_PLACE, value.kind)
    return replace(store(place, value), template=f"{{{{ {value.kind} w = {{0}}; SYNC; {place.template} = w; SYNC; }}}}")


def publish_atomically(name: str) -> Statement:
    """Takes an index and a value."""
    def meaning(machine: Machine, self: Statement) -> None:
        index, value, active = self.value(machine) % machine.values["peers"], self.value(machine, 1), machine.active
        np.add.at(machine.local(name, UINT)[0], (machine.values["group"][active], index[active]), value[active])
    return Statement(f"{{{{ uint at = {{0}} % peers, w = {{1}}; SYNC; atomic_add(&{name}[at], w); SYNC; }}}}", meaning)


def pass_along(name: str) -> Statement:
    """Reads one address before and after two barriers, between which only a neighbour writes it."""
    def meaning(machine: Machine, self: Statement) -> None:
        own = places.shared("ring", places.OWN_PLACE).locate(machine)
        following = machine.values["place"] + 1
        is_last = following == machine.values["peers"]

        def neighbour() -> Any:
            return own[0][(*own[1][:2], following * ~is_last)] * ~is_last
        machine.store(own, neighbour() + self.value(machine))
        machine.assign(name, machine.variable(name) + neighbour())
    return Statement(f"{{{{ uint w = (ring + 1)[place] + {{0}}; SYNC; ring[place] = w; SYNC; "
                     f"{name} += (ring + 1)[place]; }}}}", meaning)


def reduce_in_tree(name: str, kind: Type, add: Expression) -> Statement:
    def meaning(machine: Machine, _: Statement) -> None:
        own, place = places.shared(name, places.OWN_PLACE, kind).locate(machine), machine.values["place"]
        half = machine.values["peers"] // 2
        while half.any():
            other = own[0][(*own[1][:2], np.where(place < half, place + half, 0))]
            machine.store(own, add.meaning(machine, own[0][own[1]], other), place < half)
            half = half // 2
    step = add.template.format(f"{name}[place]", f"{name}[place + h]")
    header = "for (uint h = peers / 2; h; h /= 2)"
    return Statement(f"SYNC; {header} {{{{ if (place < h) {name}[place] = {step}; SYNC; }}}}", meaning)


COLLECTIVES: dict[str, Callable[[Array], Any]] = {
    "reduce_add({0})": lambda rows: rows.sum(axis=1, keepdims=True),
    "reduce_max({0})": lambda rows: rows.max(axis=1, keepdims=True),
    "scan_inclusive_add({0})": lambda rows: rows.cumsum(axis=1),
    "scan_exclusive_add({0})": lambda rows: rows.cumsum(axis=1) - rows,
    "any({0} & 1) != 0": lambda rows: (rows & 1).any(axis=1, keepdims=True),
}


def vote(name: str) -> Statement:
    """Adds up the values of just those work-items of a sub-group that get here."""
    def meaning(machine: Machine, self: Statement) -> None:
        part = machine.values["place"] // SUB_GROUP
        team = machine.values["group"] * (part.max() + 1) + part
        totals = np.zeros(team.max() + 1, np.uint32)
        np.add.at(totals, team, np.where(machine.active, self.value(machine), 0).astype(np.uint32))
        machine.assign(name, machine.variable(name) + totals[team])
    return Statement(f"{name} += sub_group_non_uniform_reduce_add((uint)({{0}}));", meaning)


def collective(name: str, team: str, operation: str) -> Statement:
    """`team` is "sub_group" or "work_group"."""
    def meaning(machine: Machine, self: Statement) -> None:
        size = SUB_GROUP if team == "sub_group" else machine.values["peers"].max()
        part, column = np.divmod(machine.values["place"], size)
        row = machine.values["group"] * (part.max() + 1) + part
        rows = np.zeros((row.max() + 1, size), np.uint32)
        rows[row, column] = self.value(machine)
        machine.assign(name, np.broadcast_to(COLLECTIVES[operation](rows), rows.shape)[row, column].astype(np.uint32))
    return Statement(f"{name} = {team}_{operation};", meaning)
