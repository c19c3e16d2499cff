"""Places that are adjacent across work-items and far apart across iterations, as in the columns of a matrix."""
import random
from typing import Any

from .datatypes import Type
from .grids import total
from .launch import SHEET_MARGIN, Launch
from .machine import Machine
from .places import Place, Term, element, fixed, vector


class Columns:
    """Makes the places of one kernel, whose ids are small. Each `counter` stays below the argument `length`."""

    def __init__(self, source: random.Random, launch: Launch) -> None:
        self.random = source
        self.length = launch.scalars["length"]
        self.pitch = source.choice(("128", "pitch"))
        self.across = source.choice(("me", "me", "x"))
        self.is_sheet_transposed = source.random() < 0.3

    def bounds(self, is_uniform: bool) -> tuple[Term, Term]:
        whole = Term("length", lambda _: self.length)
        if is_uniform:
            return fixed(0), whole
        if self.random.random() < 0.4:
            return Term("x & 3", lambda machine: machine.values["x"] & 3), whole
        return fixed(0), Term("length - x % 11", lambda machine: self.length - machine.values["x"] % 11)

    def index(self, counter: str) -> Term:
        return total([(counter, self.pitch), (self.across, "1")], self.random.choice((0, 0, 1)))

    def word(self, counter: str) -> Place:
        if self.random.random() < 0.12:  # Only the loop's length tells whether this is a sum.
            shift = self.random.choice((4, 5, 5, 7))
            return element("matrix", Term(f"(me & 63) << {shift} | {counter}",
                                          lambda machine: (machine.everyone & 63) << shift | machine.values[counter]))
        return element("matrix", self.index(counter))

    def datum(self, counter: str, kind: Type) -> Place:
        return vector("in", self.index(counter), kind)

    def own(self, counter: str) -> Place:
        """Near the counter, in a column or a row that is the work-item's alone."""
        step, extent = self.random.randint(0, SHEET_MARGIN), self.length + SHEET_MARGIN

        def meaning(machine: Machine) -> Any:
            along, me = machine.values[counter] + step, machine.everyone
            return me * extent + along if self.is_sheet_transposed else along * machine.launch.items + me
        code = (f"me * (length + {SHEET_MARGIN}) + {counter} + {step}" if self.is_sheet_transposed
                else f"({counter} + {step}) * items + me")
        return element(self.random.choice(("sheet", "sheet", "sheet", "sheet_again")), Term(code, meaning))
