"""What the work-items of a group, a warp or a sub-group do together.

What a group shares is written only between two barriers, so it may be read anywhere else.
"""
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from . import places
from .datatypes import UINT, Array, Type
from .expressions import Expression
from .launch import read_only
from .machine import SUB_GROUP, Machine
from .statements import Body, Statement, run, store

BARRIER = Statement("SYNC;", lambda *_: None)


def publish(name: str, value: Expression, spelling: str = "") -> Statement:
    """`spelling` is another way to write the work-item's own place."""
    place = places.shared(name, places.OWN_PLACE, value.kind)
    return replace(store(place, value),
                   template=f"{{{{ {value.kind} w = {{0}}; SYNC; {spelling or place.template} = w; SYNC; }}}}")


def publish_atomically(name: str, update: str) -> Statement:
    """Takes an index and a value. `update` adds `w` to what `p` points to."""
    def meaning(machine: Machine, self: Statement) -> None:
        index, value, active = self.value(machine) % machine.values["peers"], self.value(machine, 1), machine.active
        np.add.at(machine.local(name, UINT)[0], (machine.values["group"][active], index[active]), value[active])
    return Statement(f"{{{{ local uint* p = &{name}[{{0}} % peers]; uint w = {{1}}; SYNC; {update} SYNC; }}}}", meaning)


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


def exchange_in_warp(name: str, distances: list[int]) -> Statement:
    """Takes a value, and adds those of partners less than 32 places away, with no barrier. Nobody may have returned."""
    def meaning(machine: Machine, self: Statement) -> None:
        own, place = places.shared("warp", places.OWN_PLACE).locate(machine), machine.values["place"]
        value = self.value(machine)
        for distance in distances:
            machine.store(own, value)
            value = value * np.uint32(3) + own[0][(*own[1][:2], (place ^ distance) % machine.values["peers"])] * (
                place ^ distance < machine.values["peers"])
        machine.assign(name, value)
    steps = "".join(f"warp[place] = w; WARP_SYNC; w *= 3; "
                    f"if ((place ^ {distance}) < peers) w += warp[place ^ {distance}]; WARP_SYNC; "
                    for distance in distances)
    return Statement(f"{{{{ uint w = {{0}}; {steps}{name} = w; }}}}", meaning)


def in_some_sub_groups(pattern: int, body: Body) -> Statement:
    """The bits of `pattern` say which run `body`. A barrier follows it there, which none of them ever gets to."""
    def meaning(machine: Machine, self: Statement) -> None:
        entered = machine.active
        machine.active = entered & (pattern >> machine.values["place"] // SUB_GROUP % 4 & 1 != 0)
        run(self.bodies[0], machine)
        machine.active = entered
    never = f"table[0] != {read_only('table', '')[0]}u"
    return Statement(f"if ({pattern} >> place / {SUB_GROUP} % 4 & 1) {{{{ {{0}} if ({never}) SYNC; }}}}", meaning, (),
                     (body,))


def first_present(rows: Array, present: Array) -> Array:
    return np.take_along_axis(rows, present.argmax(axis=1)[:, None], 1)


def following(rows: Array, present: Array) -> Array:
    sizes = np.maximum(present.sum(axis=1, keepdims=True), 1)
    return np.take_along_axis(rows, (np.arange(SUB_GROUP) + 1) % sizes, 1)


# Each is of a row of values for each team, with zeros for the absent, and of who is present.
Teamwork = dict[str, Callable[[Array, Array], Any]]
ARITHMETIC: Teamwork = {
    "reduce_add({0})": lambda rows, _: rows.sum(axis=1, keepdims=True),
    "reduce_max({0})": lambda rows, _: rows.max(axis=1, keepdims=True),
    "scan_inclusive_add({0})": lambda rows, _: rows.cumsum(axis=1),
    "scan_exclusive_add({0})": lambda rows, _: rows.cumsum(axis=1) - rows,
    "any({0} & 1) != 0": lambda rows, _: (rows & 1).any(axis=1, keepdims=True),
}
# The whole team must get to one of these.
GROUP_COLLECTIVES: Teamwork = {f"work_group_{call}": meaning for call, meaning in ARITHMETIC.items()}
SUB_GROUP_COLLECTIVES: Teamwork = {
    **{f"sub_group_{call}": meaning for call, meaning in ARITHMETIC.items()},
    "sub_group_broadcast({0}, 0)": first_present,
    "sub_group_shuffle({0}, (get_sub_group_local_id() + 1) % get_sub_group_size())": following,
}
# These span just those work-items of a sub-group that get there.
VOTES: Teamwork = {
    **{f"sub_group_non_uniform_{call}": meaning for call, meaning in ARITHMETIC.items()},
    "sub_group_broadcast_first({0})": first_present,
    "sub_group_ballot({0} & 1).x": lambda rows, _: ((rows & 1) << np.arange(SUB_GROUP)).sum(axis=1, keepdims=True),
    "sub_group_elect() ? {0} : 0": lambda rows, present: rows * (present.cumsum(axis=1) == 1),
}
TEAMWORK = GROUP_COLLECTIVES | SUB_GROUP_COLLECTIVES | VOTES


def collective(name: str, call: str) -> Statement:
    """Takes a value. `call` is one of `TEAMWORK`."""
    def meaning(machine: Machine, self: Statement) -> None:
        size = machine.values["peers"].max() if call in GROUP_COLLECTIVES else SUB_GROUP
        part, column = np.divmod(machine.values["place"], size)
        row = machine.values["group"] * (part.max() + 1) + part
        rows, present = (np.zeros((row.max() + 1, size), dtype) for dtype in (np.uint32, bool))
        rows[row, column], present[row, column] = self.value(machine) * machine.active, machine.active
        results = np.broadcast_to(TEAMWORK[call](rows, present), rows.shape)[row, column]
        machine.assign(name, machine.variable(name) + results.astype(np.uint32))
    return Statement(f"{name} += {call.format('(uint){0}')};", meaning)
