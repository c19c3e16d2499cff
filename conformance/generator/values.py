"""Draws the expressions and places of one kernel."""
import random
from dataclasses import dataclass

from . import expressions as ex
from . import operations as op
from . import places
from .datatypes import ITEM, UINT, Type
from .expressions import Expression
from .grids import Grid, Span
from .launch import Launch
from .places import Place
from .rows import Rows


@dataclass(frozen=True)
class Scope:
    """What may stand at some place in the kernel."""
    depth: int = 0
    counters: tuple[str, ...] = ()
    uniform_counters: tuple[str, ...] = ()
    spans: tuple[Span, ...] = ()  # the counters that may index memory as they are
    is_together: bool = True  # all work-items that have not returned are here
    may_break: bool = False
    may_part_from_loop: bool = False  # no barrier follows in the loop, so any work-item may leave it
    may_vote: bool = True  # it is plain which work-items are here at the same time
    trips: int = 1


def number(source: random.Random) -> int:
    if source.random() < 0.8:
        return source.choice((0, 1, 1, 2, 3, 4, 5, 7, 8, 15, 16, 31, 32, 37, 63, 64, 100, 255, 256, 300))
    return (source.choice((1 << 8, 1 << 10, 1 << 15, 1 << 31, 1 << 32)) - source.randrange(40)) % (1 << 32)


class Values:
    """`features` are the few things that this kernel is about, which keeps it small and lets them meet often."""

    def __init__(self, source: random.Random, launch: Launch, features: set[str]) -> None:
        self.random = source
        self.launch = launch
        self.data = launch.data
        self.features = features
        self.grid = Grid(source, launch)
        self.rows = Rows(source, launch)
        self.varying = ("v0", "v1", "v2")[:source.choice((1, 2, 2, 3))]
        self.data_names = ("t0", "t1")[:source.choice((1, 1, 2))]
        self.shared_name = source.choice(("shared", "shared", "shared", "shared", "board", "board", "scratch"))
        self.own_name = "sparse" if self.chance(0.25) else "own"
        self.maths = source.choice(op.MATHS)
        self.own_words = source.sample(places.OWN_WORDS, 3)
        self.own_data = places.own_data(self.data, places.MIRRORED if self.chance(0.15) else places.ME)

    def chance(self, probability: float, feature: str = "") -> bool:
        return (not feature or feature in self.features) and self.random.random() < probability

    def uniform(self, scope: Scope, depth: int = 1) -> Expression:
        if depth > 0 and self.chance(0.2):
            return self.random.choice(ex.INDEXING).of(self.uniform(scope, depth - 1), self.uniform(scope, depth - 1))
        if depth > 0 and self.chance(0.06):
            return self.random.choice(places.TABLE[:4]).of(self.uniform(scope, depth - 1)).read()
        if self.chance(0.5):
            return ex.constant(number(self.random))
        if self.chance(0.4 if "barriers" in self.features else 0.1):
            return ex.variable(self.random.choice(("u0", "u0", "u1")))
        names = [*scope.uniform_counters * 2, "s0", "s1", "s2"]
        names += ["get_group_id(0)", "get_group_id(1)", "get_local_size(0)"] * ("groups" in self.features)
        return ex.named(self.random.choice(names))

    def uniform_in_row(self, scope: Scope) -> Expression:
        return ex.named("get_global_id(1)") if self.chance(0.5) else self.uniform(scope)

    def shifted_id(self) -> Expression:
        """It wraps, at some width, in the middle of a vector."""
        shift = ex.constant(self.random.choice((3, 13, 29, 123, 251)))
        return self.random.choice((ex.ADD, ex.SUBTRACT)).of(ex.named(self.random.choice(("get_global_id(0)", "me"))),
                                                            shift)

    def index(self, scope: Scope, depth: int = 2) -> Expression:
        """Something that mostly grows with an id."""
        if depth > 0 and self.chance(0.65):
            other = self.index(scope, 0) if self.chance(0.15) else self.uniform(scope)
            return self.random.choice(ex.INDEXING).of(self.index(scope, depth - 1), other)
        if self.chance(0.1):
            return ex.variable("v0")
        names = ["get_global_id(0)"] * 3 + ["get_global_id(1)", "me", *scope.counters * 3]
        names += ["get_local_id(0)", "get_local_id(0)", "get_local_id(1)", "place"] * ("groups" in self.features)
        return ex.named(self.random.choice(names))

    def small_index(self, scope: Scope) -> Expression:
        return self.random.choice((self.uniform, self.index, self.value))(scope, 0)

    def item(self, scope: Scope, is_written: bool = False) -> Place:
        if not is_written and self.chance(0.35):
            return places.CATALOGUE.of(self.index(scope, 1))
        return places.THING if self.chance(0.4) else places.private("mine", ITEM).of(self.small_index(scope))

    def member(self, scope: Scope, is_written: bool = False) -> Place:
        name = self.random.choice(("tag", "key", "parts", "weight", "total"))
        return places.field(self.item(scope, is_written), name, self.small_index(scope) if name == "parts" else None)

    def word_in_memory(self, scope: Scope) -> Expression:
        if self.chance(0.6, "barriers"):
            index = self.uniform(scope) if self.chance(0.3) else self.index(scope, 1)
            if self.chance(0.2):
                return places.shared(self.shared_name, places.OWN_PLACE).read()
            return places.shared(self.shared_name, places.ANY_PLACE).of(index).read()
        if self.chance(0.6, "private"):
            return places.private(self.own_name, UINT).of(self.small_index(scope)).read()
        if self.chance(0.2, "structs"):
            return places.DIGEST.of(self.item(scope).read())
        if self.chance(0.6, "structs"):
            member = self.member(scope)
            return op.bits(member.kind).of(member.read())
        if self.chance(0.2):
            return self.random.choice(self.own_words).read()
        if self.chance(0.2):
            return places.UNIFORM_UNDER_MASK.of(self.index(scope, 1), self.uniform_in_row(scope)).read()
        if self.chance(0.25):
            return self.random.choice(places.TABLE[3:7]).of(self.shifted_id()).read()
        index = self.index(scope) if self.chance(0.8) else self.value(scope, 0)
        return self.random.choice(places.TABLE).of(index).read()

    def value(self, scope: Scope, depth: int = 2) -> Expression:
        """Any `uint`."""
        kind = self.random.random()
        if depth == 0 or kind < 0.15:
            return ex.variable(self.random.choice(self.varying)) if self.chance(0.7) else self.uniform(scope)
        if kind < 0.3:
            return self.index(scope)
        if kind < 0.7:
            return self.word_in_memory(scope)
        if self.chance(0.15):
            operands = self.index(scope, 1), self.uniform(scope), self.uniform_in_row(scope)
            return self.random.choice(ex.MASKED_DIVISIONS).of(*operands)
        if self.chance(0.5, "data"):
            return op.bits(self.data.scalar).of(self.datum(scope, self.data.scalar, depth - 1))
        operation = self.random.choice(ex.ARITHMETIC)
        return operation.of(*(self.value(scope, depth - 1) for _ in operation.takes))

    def condition(self, scope: Scope, is_uniform: bool) -> Expression:
        if is_uniform:
            return self.random.choice(ex.COMPARISONS).of(self.uniform(scope), self.uniform(scope))
        if self.chance(0.3, "data"):
            kind = self.data if self.chance(0.3) else self.data.scalar
            return op.comparison(kind).of(self.datum(scope, kind, 0), self.datum_in_memory(scope, kind))
        if self.chance(0.3):
            return ex.AND.of(self.value(scope, 1), ex.constant(self.random.choice((1, 2, 3, 8))))
        return self.random.choice(ex.COMPARISONS).of(self.index(scope), self.uniform(scope))

    def weight(self, scope: Scope, kind: Type) -> Expression:
        table = self.random.choice(("filter", f"weights_{kind.element}"))
        if self.chance(0.8, "grid"):
            place = places.weight(table, self.grid.weight_index(scope.spans), kind.scalar)
        else:
            place = places.weight(table, places.masked(self.random.choice((4, 16, 64))), kind.scalar)
            place = place.of(self.small_index(scope))
        return op.splat(kind).of(place.read()) if kind.width > 1 else place.read()

    def datum_in_memory(self, scope: Scope, kind: Type) -> Expression:
        if kind.width == 1 and self.chance(0.6, "rows"):
            column = self.rows.column(scope.spans, self.random.randrange(self.rows.length))
            return (self.rows.own(column) if self.chance(0.6) else self.rows.looked_up(ex.named("me"), column)).read()
        if kind == self.data and self.chance(0.6, "barriers"):
            if not self.launch.is_ragged and self.chance(0.8, "grid"):
                return places.shared("tile", self.grid.tile_index(scope.spans), kind).read()
            return places.shared("tile", places.ANY_PLACE, kind).of(self.index(scope, 1)).read()
        if kind == self.data and self.chance(0.5, "private"):
            return places.private("window", kind).of(self.small_index(scope)).read()
        if kind == self.data and self.chance(0.1):
            return self.random.choice(self.own_data).read()
        if self.chance(0.1):
            return self.weight(scope, kind)
        if self.chance(0.9, "grid"):
            make = self.grid.neighbour if "stencil" in self.features else self.grid.strided
            return make(kind, scope.spans).read()
        start = self.random.choice((None, places.fixed(1)))
        return places.vector("in", places.masked(4096), kind, start).of(self.index(scope)).read()

    def datum(self, scope: Scope, kind: Type, depth: int = 2) -> Expression:
        """Something of the kernel's data type, or of its element type."""
        if kind != self.data and self.chance(0.4):
            return op.component(self.data, self.random.randrange(self.data.width)).of(self.datum(scope, self.data, 0))
        if depth == 0 and self.chance(0.6):
            return ex.variable(self.random.choice(self.data_names) if kind == self.data else "e0", kind)
        if depth == 0 or self.chance(0.3):
            return self.datum_in_memory(scope, kind)
        if kind.width == 1 and self.chance(0.12):
            return op.from_uint(kind).of(self.value(scope, 1))
        if kind.width > 1 and self.chance(0.15):
            operation = op.shuffled(kind, self.random.choices(range(kind.width), k=kind.width))
        elif kind.width > 1 and self.chance(0.2):
            operation = self.random.choice(op.compositions(kind))
        elif kind.is_real and kind.width <= 2 and self.chance(0.5, "maths"):
            operation = op.from_library(self.maths, kind)
        else:
            operation = self.random.choice(op.arithmetic(kind))
        return operation.of(*(self.datum(scope, taken, depth - 1) for taken in operation.takes))
