"""Places side by side in a row that a work-item owns or has looked up, as in records, pixels and matrices."""
import random

import numpy as np

from .datatypes import Type
from .expressions import Expression
from .grids import Span
from .launch import INPUT_ELEMENTS, LONGEST_STRIP, Launch
from .machine import Location, Machine
from .places import Place, Term, element, fixed

# Of a buffer, the index of a row, its length and a column.
ADDRESSES = ("{b}[{i} * {n} + {c}]", "{b}[(int){i} * {n} + {c}]", "{b}[(size_t){i} * {n} + {c}]",
             "({b} + {i} * {n})[{c}]")
# The places of one row wrap round, so they are not always neighbours.
WRAPPING = (("in[(uchar)({{0}} * {n} + {c})]", 1 << 8), ("in[(ushort)({{0}} * {n} + {c})]", 1 << 16),
            ("in[({{0}} * {n} + {c}) & 1023]", 1 << 10))


class Rows:
    """Makes the places of one kernel. They hold single elements of its data type."""

    def __init__(self, source: random.Random, launch: Launch) -> None:
        self.random = source
        self.kind = launch.data.scalar
        self.length = launch.scalars["row"]
        self.pitch = source.choice((str(self.length), str(self.length), "row"))
        self.address = source.choice(ADDRESSES)
        self.wrapping = source.choice(WRAPPING) if source.random() < 0.2 else None
        self.is_local = self.length <= LONGEST_STRIP and source.random() < 0.15

    def column(self, counters: tuple[Span, ...], wanted: int) -> Term:
        """`wanted` itself, or a counter if there is one that stays in the row."""
        fitting = [span for span in counters if span.low >= 0 and span.high < self.length]
        if not fitting or self.random.random() < 0.1:
            return fixed(wanted % self.length)
        span = fitting[-1]
        if self.random.random() < 0.15:
            return Term(f"({self.length - 1} - {span.name})",
                        lambda machine, *_: self.length - 1 - machine.values[span.name])
        step = wanted % min(3, self.length - span.high)
        return Term(f"{span.name} + {step}", lambda machine, *_: machine.values[span.name] + step)

    def at(self, buffer: str, index: str, column: Term) -> str:
        return self.address.format(b=buffer, i=index, n=self.pitch, c=column.code)

    def own(self, column: Term) -> Place:
        if self.is_local:
            return Place(self.at("strip", "place", column), lambda machine: in_strip(machine, self.kind, column),
                         self.kind)
        buffer = self.random.choice(("rows", "rows", "rows", "rows_again"))
        return Place(self.at(buffer, "me", column), lambda machine: (
            machine.buffer(buffer), (machine.everyone * self.length + column.meaning(machine),)), self.kind)

    def looked_up(self, index: Expression, column: Term) -> Place:
        """The last row ends with its buffer."""
        if self.wrapping:
            template, period = self.wrapping
            term = Term("", lambda machine, i: (i.astype(np.int64) * self.length + column.meaning(machine)) % period)
            return Place(template.format(n=self.pitch, c=column.code), element("in", term).locate, self.kind, (index,))
        count = 64
        start = INPUT_ELEMENTS - count * self.length
        term = Term("", lambda machine, i: start + i % count * self.length + column.meaning(machine))
        return Place(self.at(f"(in + {start})", f"({{0}} % {count})", column), element("in", term).locate, self.kind,
                     (index,))


def in_strip(machine: Machine, kind: Type, column: Term) -> Location:
    """No other work-item looks at it, so it is as good as private."""
    return machine.private("strip", kind), (np.zeros(1, int), machine.everyone, column.meaning(machine))
