"""What may stand at some place in a kernel, if the kernel is to stay valid."""
from dataclasses import dataclass, replace

from .control import Exit, break_from, continue_in
from .grids import Span
from .places import Place
from .statements import Body, jumps_out


@dataclass(frozen=True)
class Scope:
    depth: int = 0
    counters: tuple[str, ...] = ()
    uniform_counters: tuple[str, ...] = ()
    spans: tuple[Span, ...] = ()  # the counters that may index memory as they are
    column: str = ""  # the counter of the loop down a column
    pointees: tuple[Place, ...] = ()  # where the pointers that loops step are now
    exits: tuple[Exit, ...] = ()
    is_together: bool = True  # all work-items that have not returned are here
    may_vote: bool = True  # it is plain which work-items are here at the same time
    may_return: bool = True
    trips: int = 1

    def open_exits(self) -> list[Exit]:
        return [way for way in self.exits if way.may_part or self.is_together]

    def nested(self, is_uniform: bool) -> "Scope":
        return replace(self, depth=self.depth + 1, is_together=self.is_together and is_uniform)

    def after(self, body: Body) -> "Scope":
        """Work-items that part at a jump meet again only at its target."""
        has_parted = self.is_together and any(jump.parts for jump in jumps_out(body))
        return replace(self, is_together=False) if has_parted else self

    def in_loop(self, name: str, trips: int, is_uniform: bool) -> "Scope":
        """A group that starts each iteration together must leave together, but may part until the next one."""
        inner = self.nested(is_uniform)
        gotos = (replace(way, may_part=way.may_part and not inner.is_together)
                 for way in self.exits if way.code.startswith("goto"))
        return replace(inner, trips=self.trips * trips,
                       exits=(*gotos, continue_in(name), break_from(name, not inner.is_together)))
