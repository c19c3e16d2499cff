"""Accesses whose object the compiler cannot simply read off the address. All are to a work-item's own words."""
import numpy as np

from . import places
from .datatypes import UINT
from .expressions import Expression
from .launch import PLANES
from .machine import PRIVATE_ELEMENTS, Machine
from .places import Place
from .statements import Statement

# Ways to make `p`, of the type POINTER, the same as `a` if `c` is set and as `b` otherwise.
ROUTES = (
    "POINTER p = c ? a : b;",
    "POINTER both[2] = {{b, a}}; POINTER p = both[c];",
    "POINTER volatile p = c ? a : b;",
    "POINTER p = (POINTER)(((uintptr_t)(c ? a : b) + 3) & ~(uintptr_t)3);",
    "POINTER p = (POINTER)((uintptr_t)b + c * ((uintptr_t)a - (uintptr_t)b));",
)
SPACES = ("global", "local", "private")
# No other work-item looks at it, so it is as good as private.
POCKET = Place("pocket[place * 2 + {0} % 2]", lambda machine, i: (
    machine.private("pocket", UINT), (places.components(UINT), machine.everyone, i % 2)))

Target = tuple[str, Place]  # with its address space


def exchange_through(route: str, targets: tuple[Target, Target], is_generic: bool, asks_space: bool, name: str,
                     selector: Expression, value: Expression) -> Statement:
    """Adds one of two words to the variable `name`, and puts `value` in its place."""
    (space, first), (other_space, second) = targets
    is_generic = is_generic or space != other_space
    asks_space = asks_space and is_generic

    def meaning(machine: Machine, self: Statement) -> None:
        *operands, selected, stored = (expression.evaluate(machine) for expression in self.expressions)
        a = first.locate(machine, *operands[:len(first.operands)])
        b = second.locate(machine, *operands[len(first.operands):])
        is_first = selected & 1 != 0
        found = np.where(is_first, a[0][a[1]], b[0][b[1]])
        answer = np.where(is_first, SPACES.index(space), SPACES.index(other_space)).astype(np.uint32)
        machine.store(a, stored, is_first)
        machine.store(b, stored, ~is_first)
        machine.assign(name, machine.variable(name) + found + answer * asks_space)
    expressions = (*first.operands, *second.operands, selector, value)
    fields = [f"{{{index}}}" for index in range(len(expressions))]
    pointer = "uint*" if is_generic else f"{space} uint*"
    question = " + (to_local(p) != 0) + 2 * (to_private(p) != 0)" * asks_space
    return Statement(f"{{{{ {pointer} a = &{first.template}; "
                     f"{pointer} b = &{second.template.format(*fields[len(first.operands):])}; "
                     f"uint c = {fields[-2]} & 1, w = {fields[-1]}; {route.replace('POINTER', pointer)} "
                     f"{name} += *p{question}; *p = w; }}}}", meaning, expressions)


def copy_record(is_outward: bool) -> Statement:
    """Takes an index. Copies a struct between a part of the private array and the work-item's record."""
    count = PRIVATE_ELEMENTS // PLANES

    def meaning(machine: Machine, self: Statement) -> None:
        words = self.value(machine) % count * PLANES + np.arange(PLANES)[:, None]
        part = machine.private("own", UINT)[0], (machine.everyone, words)
        record = places.OWN_RECORD.locate(machine)
        destination, (memory, index) = (record, part) if is_outward else (part, record)
        machine.store(destination, memory[index])
    sides = "((global Record*)records)[me]", f"((private Record*)own)[{{0}} % {count}]"
    return Statement(" = ".join(sides if is_outward else sides[::-1]) + ";", meaning)
