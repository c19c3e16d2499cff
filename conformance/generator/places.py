"""Places in memory. Each stays within its object whatever its operands are, and is written by one work-item alone."""
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .datatypes import ITEM, UINT, Array, Type
from .expressions import Expression, pure, signed
from .launch import CATALOGUE_ITEMS, COUNTERS, EDGE_WORDS, PLANES, TABLE_WORDS
from .machine import PRIVATE_ELEMENTS, SPARSE_STRIDES, Location, Machine


@dataclass(frozen=True)
class Term:
    """OpenCL C with fields for the operands of its place, and its meaning, of the machine and their values."""
    code: str
    meaning: Callable[..., Any]


@dataclass(frozen=True)
class Place:
    template: str
    locate: Callable[..., Location]  # of the machine and the operands' values
    kind: Type = UINT
    operands: tuple[Expression, ...] = ()
    guard: Term | None = None  # where it is false, the place must not be touched
    writing: str = ""  # the store of `VALUE`, unless that is an assignment

    def of(self, *operands: Expression) -> "Place":
        return replace(self, operands=operands)

    def read(self) -> Expression:
        def meaning(machine: Machine, *operands: Array) -> Any:
            memory, index = self.locate(machine, *operands)
            if self.guard is None:
                return memory[index]
            allowed = self.guard.meaning(machine, *operands)
            return np.where(allowed, memory[tuple(part * allowed for part in index)], self.kind.dtype.type(5))
        template = f"({self.guard.code} ? {self.template} : ({self.kind})(5))" if self.guard else self.template
        if self.guard and self.kind.width == 1:
            template = f"({self.kind}){template}"
        return Expression(template, meaning, self.kind, (), self.operands)


def components(kind: Type) -> Array:
    return np.arange(kind.width)[:, None] if kind.width > 1 else np.zeros(1, int)


def element(buffer: str, index: Term, kind: Type = UINT, guard: Term | None = None) -> Place:
    return Place(f"{buffer}[{index.code}]",
                 lambda machine, *operands: (machine.buffer(buffer), (index.meaning(machine, *operands),)),
                 kind, guard=guard)


def vector(buffer: str, index: Term, kind: Type, start: Term | None = None, guard: Term | None = None) -> Place:
    """A whole aligned vector, or one that `vload` and `vstore` reach from any element `start`."""
    def locate(machine: Machine, *operands: Array) -> Location:
        first = index.meaning(machine, *operands) * (kind.width if start else kind.room)
        return machine.buffer(buffer), (first + (start.meaning(machine) if start else 0) + components(kind),)
    pointer = f"({buffer} + {start.code})" if start else buffer
    if kind.width == 1:
        return Place(f"{pointer}[{index.code}]", locate, kind, guard=guard)
    if start:
        return Place(f"vload{kind.width}({index.code}, {pointer})", locate, kind, guard=guard,
                     writing=f"vstore{kind.width}(VALUE, {index.code}, {pointer})")
    return Place(f"((global {kind}*){buffer})[{index.code}]", locate, kind, guard=guard)


def fixed(value: int) -> Term:
    return Term(str(value), lambda *_: value)


def of_operands(code: str, meaning: Callable[..., Any]) -> Term:
    return Term(code, lambda _, *operands: meaning(*(operand.astype(np.int64) for operand in operands)))


def masked(count: int) -> Term:
    return of_operands(f"{{0}} & {count - 1}", lambda i: i & count - 1)


ME = Term("me", lambda machine, *_: machine.everyone)
MIRRORED = Term("items - 1 - me", lambda machine, *_: machine.everyone[::-1])

# ---------------------------------------------------------------- memory that nothing writes

LAST = TABLE_WORDS - 1
WITHIN = of_operands(f"{{0}} <= {LAST}", lambda i: i <= LAST)

# Every way of keeping an index within the table.
TABLE = [
    element("table", masked(TABLE_WORDS)),
    element("table", of_operands("{0} % 1000", lambda i: i % 1000)),
    element("table", of_operands(f"clamp((int){{0}}, 0, {LAST})", lambda i: np.clip(signed(i), 0, LAST))),
    element("table", of_operands("{0}", lambda i: i), guard=WITHIN),
    element("table", of_operands(f"{LAST} - {{0}}", lambda i: LAST - i), guard=WITHIN),
    element("table", of_operands("(uchar){0}", lambda i: i & 0xFF)),
    element("table", of_operands("(char){0} + 128", lambda i: i + 128 & 0xFF)),
    Place("(uint)((global const uchar*)matrix + 32768)[(short){0}]",
          lambda machine, i: (machine.buffer("matrix").view(np.uint8), (i + 32768 & 0xFFFF,))),
    Place("(uint)((global const uchar*)table)[{0}]", lambda machine, i: (machine.buffer("table").view(np.uint8), (i,)),
          guard=of_operands("{0} < 4096", lambda i: i < 4096)),
    Place("((global const uint4*)table)[{0} & 255].z",
          lambda machine, i: (machine.buffer("table"), ((i & 255) * 4 + 2,))),
]
# The second operand is uniform, and out of range only if no work-item passes the guard.
UNIFORM_UNDER_MASK = element("table", of_operands("({1} & 3) - 1", lambda _, j: (j & 3) - 1),
                             guard=of_operands("({0} & 3) < ({1} & 3)", lambda i, j: i & 3 < j & 3))
CATALOGUE = element("catalogue", masked(CATALOGUE_ITEMS), ITEM)


def weight(table: str, index: Term, kind: Type) -> Place:
    """Of the argument `filter`, or of a constant table with the same values."""
    return replace(element("filter", index, kind), template=f"{table}[{index.code}]")


# ---------------------------------------------------------------- what belongs to one work-item


def linear(scale: int, plane: int, offset: int) -> Term:
    code = f"{plane} * items + " * (plane > 0) + "me" + f" * {scale}" * (scale > 1) + f" + {offset}" * (offset > 0)
    return Term(code, lambda machine, *_: plane * machine.launch.items + machine.everyone * scale + offset)


RESULT = element("result", ME)
OWN_WORDS = [
    *(element(buffer, index) for buffer in ("planes", "again")
      for index in (MIRRORED, *(linear(1, plane, 0) for plane in range(1, PLANES)))),
    *(element("records", linear(PLANES, 0, field)) for field in range(PLANES)),
    replace(element("bytes", ME), template="(uint)bytes[me]", writing="bytes[me] = VALUE"),
    # The buffer ends in the middle of a bundle.
    element("edge", linear(1, 0, 27),
            guard=Term(f"me < {EDGE_WORDS - 27}", lambda machine: machine.everyone < EDGE_WORDS - 27)),
]
OWN_RECORD = vector("records", ME, Type("uint", PLANES), fixed(0))
# One work-item writes where the uniform first operand says, or none does.
ONCE = element("once", of_operands(f"{{0}} % {COUNTERS}", lambda i, _: i % COUNTERS),
               guard=Term("(me == 5) & {1}", lambda machine, _, j: (machine.everyone == 5) & (j & 1 != 0)))
THING = element("things", ME, ITEM)
GIVEN = Place("given", lambda machine: (machine.given(), (machine.everyone,)), ITEM)


def own_data(kind: Type, index: Term) -> list[Place]:
    """Storing a whole vector of three may write a fourth component."""
    unaligned = vector("out", index, kind, Term(f"items * {kind.width} + 1",
                                                lambda machine: machine.launch.items * kind.width + 1))
    return [vector("out", index, kind, fixed(0) if kind.width == 3 else None), unaligned]


def factor(kind: Type, counter: str, offset: int, is_uniform: bool) -> Place:
    """As cheap to load as the factors of a matrix product are."""
    def meaning(machine: Machine) -> Any:
        return machine.everyone * (not is_uniform) + (machine.values[counter] * 64 if counter else 0) + offset
    code = "me + " * (not is_uniform) + f"{counter} * 64 + " * bool(counter) + str(offset)
    return vector("in", Term(code, meaning), kind)


def total(kind: Type, which: int, count: int, is_planar: bool) -> Place:
    """One of the `count` sums of each work-item."""
    index = linear(1, which, 0) if is_planar else linear(count, 0, which)
    return vector("totals", index, kind, fixed(0) if kind.width == 3 else None)


def piece(buffer: str, vectors: Type, is_swizzled: bool) -> Place:
    """One component of a vector whose other components are the neighbours'."""
    width, whole = vectors.width, f"((global {vectors}*){buffer})[me / {vectors.width}]"
    index = Term("", lambda machine: machine.everyone // width * vectors.room + machine.everyone % width)
    cases = " ".join(f"case {part}: {whole}.s{part:x} = VALUE; break;" for part in range(width))
    return Place(f"{whole}[me % {width}]", element(buffer, index).locate, vectors.scalar,
                 writing=f"switch (me % {width}) {{{{ {cases} }}}}" * is_swizzled)


def subscripted(whole: Place, index: Expression) -> Place:
    """One component of a vector that is no `vload`."""
    def locate(machine: Machine, *operands: Array) -> Location:
        memory, parts = whole.locate(machine, *operands[:-1])
        chosen, shape = (operands[-1] % whole.kind.width, machine.everyone), whole.kind.shape(machine.launch.items)
        return memory, tuple(np.broadcast_to(part, shape)[chosen] for part in parts)
    return Place(f"{whole.template}[{{{len(whole.operands)}}} % {whole.kind.width}]", locate, whole.kind.scalar,
                 (*whole.operands, index))


def private(name: str, kind: Type) -> Place:
    count = 2 if kind == ITEM else PRIVATE_ELEMENTS
    return Place(f"{name}[{{0}} % {count}" + f" * {SPARSE_STRIDES.get(name)}" * (name in SPARSE_STRIDES) + "]",
                 lambda machine, i: (machine.private(name, kind), (components(kind), machine.everyone, i % count)),
                 kind)


def field(item: Place, name: str, part: Expression | None = None) -> Place:
    """A member of a struct, or with `part`, an element of its array."""
    def locate(machine: Machine, *operands: Array) -> Location:
        memory, index = item.locate(machine, *operands[:len(item.operands)])
        return memory[name], index + ((operands[-1] % 3,) if part else ())
    kinds = {"tag": "uchar", "key": "uint", "parts": "ushort", "weight": "float", "total": "ulong"}
    subscript = f"[{{{len(item.operands)}}} % 3]" if part else ""
    return Place(f"{item.template}.{name}{subscript}", locate, Type(kinds[name]),
                 item.operands + ((part,) if part else ()))


def advanced(item: Array, step: Array) -> Array:
    result = item.copy()
    result["key"] += step
    result["parts"][np.arange(step.size), step % 3] = item["tag"]
    return result


ITEM_OPERATIONS = [pure("advanced({0}, {1})", advanced, ITEM, (ITEM, UINT)),
                   pure("({2} & 1 ? {0} : {1})", lambda a, b, c: np.where(c & 1, a, b), ITEM, (ITEM, ITEM, UINT))]
DIGEST = pure("digest({0})", lambda item: item["tag"] + item["key"] * 3 + item["parts"][:, 2] + item["total"],
              takes=(ITEM,))

# ---------------------------------------------------------------- what a group shares

OWN_PLACE = Term("place", lambda machine, *_: machine.values["place"])
ANY_PLACE = Term("{0} % peers", lambda machine, i: i % machine.values["peers"])


def shared(name: str, index: Term, kind: Type = UINT) -> Place:
    """Local memory, but for `board`, of which each group has a slice."""
    def locate(machine: Machine, *operands: Array) -> Location:
        group, place = machine.values["group"], index.meaning(machine, *operands)
        if name == "board":
            return machine.buffer(name), (group * np.prod(machine.launch.group) + place,)
        return machine.local(name, kind), (components(kind), group, place)
    return Place(f"{'slice' if name == 'board' else name}[{index.code}]", locate, kind)
