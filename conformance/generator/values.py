"""Draws the expressions and places of one kernel."""
import random

from . import expressions as ex
from . import operations as op
from . import bounded, idioms, lookups, pixels, places, wrapping
from .columns import Columns
from .datatypes import ITEM, UINT, Type
from .expressions import Expression
from .grids import Grid
from .launch import Launch
from .places import Place
from .rows import Rows
from .scope import Scope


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
        self.deepest = source.choice((1, 1, 1, 2))  # of expressions
        self.grid = Grid(source, launch)
        self.rows = Rows(source, launch)
        self.columns = Columns(source, launch)
        self.varying = ("v0", "v1", "v2")[:source.choice((1, 1, 2, 2, 3))]
        self.data_names = ("t0", "t1")[:source.choice((1, 1, 2))]
        self.own_name = source.choice(("own",) * 9 + ("sparse", "sparse", "vast"))
        if "volatile" in features:
            self.varying, self.data_names = (*self.varying[:2], "volatile_v"), ("t0", "volatile_t")
            self.own_name = "volatile_own"
        if not features.isdisjoint(("pointers", "walks")):
            self.own_name = "own"
        self.shared_name = source.choice(("shared", "shared", "shared", "shared", "board", "board", "scratch"))
        self.maths = ["sin({0})", "cos({0})"] if self.chance(0.15) else [source.choice(op.MATHS)]
        self.own_words = source.sample(places.OWN_WORDS, 3)
        self.plain_words = [place for place in self.own_words if not place.guard and not place.writing]
        self.own_data = places.own_data(self.data, places.MIRRORED if self.chance(0.15) else places.ME)
        width = source.choice((2, 3, 4, 4, 8, 16))
        is_swizzled = width <= 4 and self.chance(0.25)
        self.quad = places.piece("quads", Type("uint", width), is_swizzled)
        self.piece = places.piece("pieces", Type(self.data.element, width), is_swizzled)

    def chance(self, probability: float, feature: str = "") -> bool:
        return feature in self.features and self.random.random() < probability

    def uniform(self, scope: Scope, depth: int = 1) -> Expression:
        if depth > 0 and self.chance(0.2):
            return self.random.choice(ex.INDEXING).of(self.uniform(scope, depth - 1), self.uniform(scope, depth - 1))
        if depth > 0 and self.chance(0.06):
            return self.random.choice(places.TABLE[:4]).of(self.uniform(scope, depth - 1)).read()
        if self.chance(0.5):
            return ex.constant(number(self.random))
        if self.chance(0.25 if "barriers" in self.features else 0.05):
            return ex.variable(self.random.choice(("u0", "u0", "u1")))
        names = [*scope.uniform_counters * 2, "s0", "s1", "s2"]
        names += ["get_group_id(0)", "get_group_id(1)", "get_local_size(0)"] * ("groups" in self.features)
        return ex.named(self.random.choice(names))

    def unknown(self) -> Expression:
        """Uniform, but beyond any variant's knowledge, so that what depends on it is not folded away."""
        index = ex.constant(self.random.randrange(1000))
        return places.TABLE[0].of(ex.ADD.of(index, ex.named("get_group_id(0)")) if self.chance(0.5, "groups")
                                  else index).read()

    def nearly(self, most: int) -> Expression:
        """One or two less than `most`."""
        return ex.pure(f"({most - 1} - ({{0}} & 1))", lambda a: most - 1 - (a & 1)).of(self.unknown())

    def uniform_in_row(self, scope: Scope) -> Expression:
        return ex.named("get_global_id(1)") if self.chance(0.5) else self.uniform(scope)

    def shifted_id(self) -> Expression:
        """It wraps, at some width, in the middle of a vector."""
        shift = ex.constant(self.random.choice((3, 13, 29, 123, 251)))
        return self.random.choice((ex.ADD, ex.SUBTRACT)).of(ex.named(self.random.choice(("get_global_id(0)", "me"))),
                                                            shift)

    def index(self, scope: Scope, depth: int = 2) -> Expression:
        """Something that mostly grows with an id."""
        depth = min(depth, self.deepest)
        if depth > 0 and self.chance(0.65):
            other = self.index(scope, 0) if self.chance(0.15) else self.uniform(scope)
            return self.random.choice(ex.INDEXING).of(self.index(scope, depth - 1), other)
        if self.chance(0.1):
            return ex.variable("v0")
        names = ["get_global_id(0)"] * 3 + ["get_global_id(1)", "me", *scope.counters * 3]
        names += ["get_local_id(0)", "get_local_id(0)", "get_local_id(1)", "place"] * ("groups" in self.features)
        return ex.named(self.random.choice(names))

    def overflowing(self, scope: Scope, depth: int = 2) -> Expression:
        """`int` arithmetic, as in a hash."""
        if depth == 0:
            return self.index(scope, 0) if self.chance(0.75) else self.value(scope, 0)
        operation = self.random.choice(wrapping.OVERFLOWS)
        others = (self.large(scope) if self.chance(0.8) else self.overflowing(scope, 0) for _ in operation.takes[1:])
        return operation.of(self.overflowing(scope, self.random.randrange(depth)), *others)

    def large(self, scope: Scope) -> Expression:
        return self.uniform(scope, 0) if self.chance(0.35) else ex.constant(self.random.choice(wrapping.LARGE))

    def wrapped(self, scope: Scope) -> Expression:
        """What would be different if the overflow were taken for impossible."""
        if self.chance(0.25):
            return self.random.choice(wrapping.TABLE).of(self.overflowing(scope)).read()
        use = self.random.choice(wrapping.USES)
        return use.of(self.overflowing(scope, 3), *(self.large(scope) for _ in use.takes[1:]))

    def bounded_real(self, scope: Scope, depth: int) -> Expression:
        if depth == 0:
            return self.random.choice(bounded.SOURCES).of(self.value(scope, 0) if self.chance(0.6)
                                                          else self.index(scope, 0))
        operation = self.random.choice(bounded.OPERATIONS)
        return operation.of(*(self.bounded_real(scope, self.random.randrange(depth)) for _ in operation.takes))

    def bounded_word(self, scope: Scope) -> Expression:
        if self.chance(0.3):
            comparison = self.random.choice(bounded.WIDE_COMPARISONS)
            return comparison.of(*(self.small_index(scope) for _ in comparison.takes))
        return self.random.choice(bounded.USES).of(self.bounded_real(scope, self.random.choice((1, 1, 2))))

    def pixel(self, scope: Scope, depth: int) -> Expression:
        if depth > 0:
            operation = self.random.choice(pixels.OPERATIONS)
            return operation.of(*(self.pixel(scope, self.random.randrange(depth)) for _ in operation.takes))
        source = self.random.choice(pixels.SUMS if scope.trips < 4 and self.chance(0.2) else pixels.SOURCES)
        return source.of(*(self.small_index(scope) for _ in source.takes))

    def idiom(self, scope: Scope) -> Expression:
        loops = (idioms.LOOPS, [pixels.STRING_HASH], lookups.SUMS, lookups.NESTS)
        kinds = loops if scope.trips < 10 and self.chance(0.7) else (idioms.DIVISIONS, lookups.TABLES)
        idiom = self.random.choice(self.random.choice(kinds))
        return idiom.of(*(self.small_index(scope) for _ in idiom.takes))

    def small_index(self, scope: Scope) -> Expression:
        return self.random.choice((self.uniform, self.index, self.value))(scope, 0)

    def item(self, scope: Scope, is_written: bool = False) -> Place:
        if not is_written and self.chance(0.35):
            return places.CATALOGUE.of(self.index(scope, 1))
        if not is_written and self.chance(0.5, "barriers"):
            return places.shared("crates", places.ANY_PLACE, ITEM).of(self.index(scope, 1))
        if self.chance(0.2):
            return places.GIVEN
        return places.THING if self.chance(0.4) else places.private("mine", ITEM).of(self.small_index(scope))

    def struct(self, scope: Scope) -> Expression:
        if self.chance(0.6):
            return self.item(scope).read()
        operation = self.random.choice(places.ITEM_OPERATIONS)
        return operation.of(*(self.item(scope).read() if kind == ITEM else self.small_index(scope)
                              for kind in operation.takes))

    def member(self, scope: Scope, is_written: bool = False) -> Place:
        name = self.random.choice(("tag", "key", "parts", "weight", "total"))
        return places.field(self.item(scope, is_written), name, self.small_index(scope) if name == "parts" else None)

    def word_in_memory(self, scope: Scope) -> Expression:
        if scope.column and self.chance(0.6):
            return (self.columns.word(scope.column) if self.chance(0.7) else self.columns.own(scope.column)).read()
        if scope.pointees and self.chance(0.4):
            return self.random.choice(scope.pointees).read()
        if self.chance(0.2, "subscripts"):
            return self.quad.read()
        if self.chance(0.6, "barriers"):
            index = self.uniform(scope) if self.chance(0.3) else self.index(scope, 1)
            if self.chance(0.2):
                return places.shared(self.shared_name, places.OWN_PLACE).read()
            return places.shared(self.shared_name, places.ANY_PLACE).of(index).read()
        if self.chance(0.6, "private"):
            return places.private(self.own_name, UINT).of(self.small_index(scope)).read()
        if self.chance(0.2, "structs"):
            return places.DIGEST.of(self.struct(scope))
        if self.chance(0.6, "structs"):
            member = self.member(scope)
            return op.bits(member.kind).of(member.read())
        if self.chance(0.2):
            return self.random.choice(self.own_words).read()
        if self.chance(0.2):
            return places.UNIFORM_UNDER_MASK.of(self.index(scope, 1), self.uniform_in_row(scope)).read()
        if self.chance(0.25):
            return self.random.choice(places.TABLE[3:8]).of(self.shifted_id()).read()
        index = self.index(scope) if self.chance(0.8) else self.value(scope, 0)
        return self.random.choice(places.TABLE).of(index).read()

    def value(self, scope: Scope, depth: int = 2) -> Expression:
        """Any `uint`."""
        kind, depth = self.random.random(), min(depth, self.deepest)
        if depth == 0 or kind < 0.15:
            return ex.variable(self.random.choice(self.varying)) if self.chance(0.7) else self.uniform(scope)
        if self.chance(0.55, "wrapping"):
            return self.wrapped(scope)
        if self.chance(0.7, "bounded"):
            return self.bounded_word(scope)
        if self.chance(0.6, "pixels"):
            return pixels.AS_WORD.of(self.pixel(scope, self.random.choice((1, 2, 3, 4))))
        if self.chance(0.5, "idioms"):
            return self.idiom(scope)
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
        if is_uniform and scope.uniform_counters and self.chance(0.75):
            return self.random.choice(ex.BIT_TESTS).of(ex.named(scope.uniform_counters[-1]))
        if is_uniform and self.chance(0.65):
            return self.random.choice(ex.BIT_TESTS).of(self.unknown())
        if is_uniform:
            return self.random.choice(ex.COMPARISONS).of(self.uniform(scope), self.uniform(scope))
        if self.chance(0.3, "data"):
            kind = self.data if self.chance(0.3) else self.data.scalar
            return op.comparison(kind).of(self.datum(scope, kind, 0), self.datum_in_memory(scope, kind))
        if self.chance(0.75 if "jumps" in self.features else 0.3):
            tested = self.value(scope, 1) if self.chance(0.25) else ex.variable(self.random.choice(self.varying))
            return self.random.choice(ex.BIT_TESTS).of(tested)
        if self.chance(0.5, "wrapping"):
            return self.random.choice(ex.COMPARISONS[4:]).of(self.overflowing(scope), self.uniform(scope))
        return self.random.choice(ex.COMPARISONS).of(self.index(scope), self.uniform(scope))

    def weight(self, scope: Scope, kind: Type) -> Expression:
        table = self.random.choice(("filter", f"weights_{kind.element}"))
        if self.chance(0.8, "grid"):
            place = places.weight(table, self.grid.weight_index(scope.spans), kind.scalar)
        else:
            place = places.weight(table, places.masked(self.random.choice((4, 16, 64))), kind.scalar)
            place = place.of(self.small_index(scope))
        value = op.scaled(kind.scalar).of(place.read()) if kind.is_real and self.chance(0.2) else place.read()
        return op.splat(kind).of(value) if kind.width > 1 else value

    def datum_in_memory(self, scope: Scope, kind: Type) -> Expression:
        if scope.column and self.chance(0.6):
            return self.columns.datum(scope.column, kind).read()
        if kind.is_real and self.chance(0.06):
            return op.real_argument(self.random.choice(list(self.launch.reals)), kind)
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
        depth = min(depth, self.deepest)
        if kind != self.data and self.chance(0.5, "subscripts"):
            return op.subscript(self.data).of(self.datum(scope, self.data, 0), self.small_index(scope))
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
        elif kind.is_real and self.chance(0.5, "volatile"):
            operation = op.round_trip(kind)
        elif kind.is_real and kind.width <= 2 and self.chance(0.5, "maths"):
            operation = op.from_library(self.random.choice(self.maths), kind)
        else:
            operation = self.random.choice(op.arithmetic(kind))
        return operation.of(*(self.datum(scope, taken, depth - 1) for taken in operation.takes))

    def open_datum(self, scope: Scope, depth: int = 2) -> Expression:
        """A real scalar that is often a NaN or a zero, made of arguments that a variant may know."""
        kind = self.data.scalar
        if depth == 0 and self.chance(0.8):
            return op.real_argument(self.random.choice(list(self.launch.reals)), kind)
        if depth == 0:
            return self.datum(scope, kind, 0)
        operation = self.random.choice(op.open_operations(kind))
        return operation.of(*(self.open_datum(scope, self.random.randrange(depth)) for _ in operation.takes))
