"""Makes a race-free kernel and a launch for it from a seed."""
import math
import random
from dataclasses import replace

from . import control
from . import expressions as ex
from . import operations as op
from . import places
from . import statements as st
from .cases import FACTOR_NAMES, SUM_NAMES, Case, words
from .datatypes import ITEM, UINT, Type
from .expressions import Expression
from .grids import IS_INSIDE, Span, remainder_of_x
from .launch import Launch
from .places import Term, fixed
from .statements import Body, Statement
from .values import Scope, Values, number

GROUPS = ((1, 1, 1), (3, 1, 1), (7, 2, 1), (8, 4, 1), (8, 8, 1), (16, 4, 1), (16, 8, 1), (16, 16, 1), (2, 8, 2),
          (4, 4, 4), (1, 16, 1), (24, 1, 1), (32, 1, 1), (32, 2, 1), (37, 1, 1), (64, 1, 1), (64, 1, 1), (128, 1, 1))
OFFSETS = (5, 250, (1 << 31) - 20, (1 << 32) - 20)
ELEMENTS = ("float",) * 8 + ("double", "uchar", "uchar", "short", "ushort", "int", "uint", "ulong")
WIDTHS = (1,) * 9 + (2, 2, 3, 4, 4, 4, 8, 16)
# How many statements a kernel has besides its start and end. The time to compile it grows with them.
SIZES = (1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 9)

# Each feature's probability, given the one that it needs.
FEATURES = (
    ("data", "", 0.5), ("grid", "data", 0.75), ("stencil", "grid", 0.4), ("maths", "data", 0.15),
    ("rows", "data", 0.25), ("sums", "data", 0.15),
    ("groups", "", 0.45), ("barriers", "groups", 0.75), ("collectives", "groups", 0.15),
    ("private", "", 0.15), ("structs", "", 0.12), ("atomics", "", 0.15), ("locks", "atomics", 0.15),
    ("returns", "", 0.35), ("votes", "groups", 0.12),
)
IS_TURN = ex.pure("(uint)((({0} ^ {1}) & 3) == 0)", lambda a, b: (a ^ b) & 3 == 0)
IS_OUTSIDE = Expression(f"(uint)!({IS_INSIDE.code})", lambda machine: ~IS_INSIDE.meaning(machine))


def draw_features(source: random.Random) -> set[str]:
    features = {""}
    for name, needed, probability in FEATURES:
        if needed in features and source.random() < probability:
            features.add(name)
    return features - {"returns"} if "collectives" in features else features


def draw_launch(source: random.Random, features: set[str]) -> Launch:
    is_grid = "grid" in features
    group = source.choice([group for group in GROUPS if group[2] == 1 or not is_grid])
    is_flat = group[1] == 1 and source.random() < (0.3 if is_grid else 0.7)
    counts = [source.choice((1, 2, 3, 5)) * (20 if group[0] < 4 else 1), 1 if is_flat else source.choice((1, 2, 4, 5)),
              1 if is_flat or is_grid else source.choice((1, 1, 2))]
    while math.prod(counts) * math.prod(group) > 1500:
        counts[counts.index(max(counts))] //= 2
    size = [extent * count for extent, count in zip(group, counts)]
    if source.random() < 0.12:
        size = [total - source.randrange(extent) * (total > extent) for total, extent in zip(size, group)]
    offset = (source.choice(OFFSETS[:1] if is_grid else OFFSETS), 3, 0) if source.random() < 0.2 else (0, 0, 0)
    scalars = {f"s{index}": number(source) for index in range(3)}
    for name, total in zip(("width", "height"), size):
        scalars[name] = max(1, total + source.choice((0, 0, 0, -1, -3, 2)))
    scalars["depth"] = source.choice((1, 4, 7, 16, 19, 32))
    scalars["row"] = source.choice((2, 3, 3, 4, 4, 5, 6, 8, 8, 12, 16, 19, 32))
    data = Type(source.choice(ELEMENTS), 1 if "rows" in features else source.choice(WIDTHS))
    return Launch(data, tuple(size), group, offset, scalars, is_aliased=source.random() < 0.4)


class Generator(Values):
    def __init__(self, seed: int) -> None:
        source = random.Random(seed)
        features = draw_features(source)
        super().__init__(source, draw_launch(source, features), features)
        self.fuel = source.choice(SIZES[:4] if "data" in features and self.data.width > 4 else SIZES)
        self.sums: list[str] = []

    def body(self, scope: Scope, least: int = 1) -> Body:
        inner = replace(scope, depth=scope.depth + 1)
        body: list[Statement] = []
        while len(body) < least or self.fuel > 0 and (scope.depth == 0 or self.chance(0.55)):
            self.fuel -= 1
            body.append(self.statement(inner))
        return tuple(body)

    def loop_scope(self, scope: Scope, counter: str, trips: int, is_uniform: bool, has_uniform_length: bool) -> Scope:
        is_together = scope.is_together and has_uniform_length and self.chance(0.8, "groups")
        return replace(scope, counters=(*scope.counters, counter), is_together=is_together, may_break=True,
                       uniform_counters=scope.uniform_counters + (counter,) * is_uniform,
                       may_part_from_loop=not is_together, trips=scope.trips * trips)

    def wrapping_loop(self, scope: Scope) -> Statement:
        counter = f"i{scope.depth}"
        most = self.random.choice((3, 5, 9, 40) if scope.trips < 9 else (3,))
        has_uniform_start, has_uniform_length = self.chance(0.5), self.chance(0.55)
        bounds = (self.uniform(scope) if has_uniform_start else self.index(scope, 1),
                  self.uniform(scope) if has_uniform_length else self.value(scope, 1))
        inner = self.loop_scope(scope, counter, most, has_uniform_start, has_uniform_length)
        return control.loop(counter, most, bounds, self.random.choice((1, 1, 2, 64, 100)), self.body(inner))

    def counted_loop(self, scope: Scope) -> Statement:
        """Over a filter's taps, along a row or column, or striding through an array with the whole range."""
        counter, items, depth = f"j{scope.depth}", self.launch.items, self.launch.scalars["depth"]
        low, high = self.random.choice(((-1, 2), (-1, 2), (-2, 3), (0, 2), (0, 3), (0, 4), (0, 8)))
        first, end, stride, trips, is_uniform = fixed(low), fixed(high), fixed(1), high - low, True
        if scope.trips < 9 and self.chance(0.8, "rows"):
            low, high = 0, max(2, self.rows.length - self.random.choice((0, 0, 0, 1, 2)))
            first, end, trips = fixed(0), Term(f"{self.rows.pitch} - {self.rows.length - high}", lambda _: high), high
        elif scope.trips < 9 and "stencil" not in self.features and self.chance(0.65):
            first, end, low, high, trips = fixed(0), Term("depth", lambda _: depth), 0, depth, depth
            if self.chance(0.25):
                first, stride = places.ME, Term("items", lambda _: items)
                end, high, is_uniform = Term("depth * 211", lambda _: depth * 211), max(items, depth * 211), False
                end = fixed(9 * items // 2) if depth * 211 > 20 * items else end
            elif self.chance(0.2):
                end, is_uniform = remainder_of_x(depth), False
        inner = self.loop_scope(scope, counter, trips, is_uniform, is_uniform)
        inner = replace(inner, spans=(*scope.spans, Span(counter, low, high - 1)))
        is_nest = scope.trips * trips < 20 and not scope.spans and self.chance(0.35)
        body = (self.counted_loop(replace(inner, depth=inner.depth + 1)),) if is_nest else self.body(inner)
        return control.counted_loop(counter, first, end, stride, body)

    def control_flow(self, scope: Scope) -> Statement:
        if scope.trips < 60 and self.features & {"grid", "rows"} and self.chance(0.6):
            return self.counted_loop(scope)
        if scope.trips < 60 and self.chance(0.42):
            return self.wrapping_loop(scope)
        is_uniform = self.chance(0.3)
        inner = replace(scope, is_together=scope.is_together and is_uniform)
        if self.chance(0.12):
            within = replace(inner, may_break=False, may_vote=False)
            cases = tuple(self.body(within, int(index < 2)) for index in range(3))
            return control.switch(self.uniform(scope) if is_uniform else self.value(scope, 1), cases, self.chance(0.4))
        if self.chance(0.06):
            apart = replace(inner, is_together=False, may_break=False, may_vote=False)
            return control.irreducible_loop(f"middle{self.random.getrandbits(24)}", self.condition(scope, is_uniform),
                                            self.small_index(scope), (self.body(apart), self.body(apart)))
        return control.branch(self.condition(scope, is_uniform), self.body(inner), self.body(inner, 0))

    def together(self, scope: Scope) -> Statement:
        if self.chance(0.6, "collectives"):
            operation = self.random.choice(list(st.COLLECTIVES))
            team = "sub_group" if self.chance(0.7) else "work_group"
            return st.collective(self.random.choice(self.varying), team, operation).of(self.value(scope, 1))
        if not self.chance(0.8, "barriers"):
            return self.step_uniform(scope)
        if self.chance(0.15):
            return st.pass_along(self.random.choice(self.varying)).of(self.value(scope, 1))
        if "data" in self.features:
            if self.chance(0.15):
                return st.reduce_in_tree("tile", self.data, op.addition(self.data))
            return st.publish("tile", self.datum(scope, self.data, 1))
        if self.shared_name != "board" and self.chance(0.25):
            return st.publish_atomically(self.shared_name).of(self.index(scope, 1), self.value(scope, 1))
        return st.publish(self.shared_name, self.value(scope))

    def vote(self, scope: Scope, probability: float) -> Body:
        """One or none."""
        if scope.may_vote and self.chance(probability, "votes"):
            return (st.vote(self.random.choice(self.varying)).of(self.value(scope, 1)),)
        return ()

    def leave_loop(self, scope: Scope) -> Statement:
        keyword = self.random.choice(("break", "break", "continue"))
        condition, vote = self.condition(scope, not scope.may_part_from_loop), self.vote(scope, 0.7)
        if vote and scope.may_part_from_loop and self.chance(0.6):
            condition = IS_TURN.of(ex.named("me"), ex.named(scope.counters[-1]))
        if vote and self.chance(0.5):  # only a variant knows that `depth` is not zero
            return control.branch(condition, (*vote, control.leave(keyword, ex.named("depth"))), ())
        return control.leave(keyword, condition, vote)

    def step_uniform(self, scope: Scope) -> Statement:
        name = self.random.choice(("u0", "u0", "u1"))
        return st.assignment(name, self.random.choice(ex.INDEXING[:5]).of(ex.variable(name), self.uniform(scope)))

    def atomic(self, scope: Scope) -> Statement:
        if self.chance(0.6, "locks"):
            return st.LOCKED.of(self.value(scope, 1))
        if self.chance(0.25):
            return st.TICKET
        return st.count(self.random.choice(list(st.ATOMICS))).of(self.small_index(scope), self.value(scope, 1))

    def change_struct(self, scope: Scope) -> Statement:
        if self.chance(0.4):
            return st.store(self.item(scope, True), self.item(scope).read())
        member = self.member(scope, True)
        return st.store(member, op.from_uint(member.kind).of(self.value(scope, 1)))

    def change_data(self, scope: Scope) -> Statement:
        kind = self.data
        if self.chance(0.35, "private"):
            return st.store(places.private("window", kind).of(self.small_index(scope)), self.datum(scope, kind, 1))
        if self.chance(0.12):
            place = self.random.choice(self.own_data)
            return st.store(place, op.addition(kind).of(place.read(), self.datum(scope, kind, 1)))
        name = self.random.choice(self.data_names)
        if kind.width > 1 and self.chance(0.15):
            count = self.random.choice([count for count in (1, 2, 3, 4) if count <= kind.width])
            return st.partial_assignment(name, self.random.sample(range(kind.width), count), self.datum(scope, kind, 1))
        if kind.width > 1 and self.chance(0.15):
            name, kind = "e0", kind.scalar
        total = ex.variable(name, kind)
        if self.chance(0.6 if scope.spans else 0.2):
            factor = self.weight(scope, kind) if self.chance(0.4) else self.datum_in_memory(scope, kind)
            return st.assignment(name, op.multiply_add(kind, self.datum_in_memory(scope, kind), factor, total))
        return st.assignment(name, op.addition(kind).of(total, self.datum(scope, kind)))

    def work_on_row(self, scope: Scope) -> Statement:
        """Reads and writes neighbours, mostly in order and without gaps, with other accesses now and then between."""
        first, count = self.random.randrange(self.rows.length) * self.chance(0.3), self.random.choice((2, 3, 4, 5, 8))
        columns = [first + step for step in range(1 if scope.spans else count) if self.chance(0.9) or step == 0]
        if self.chance(0.3):
            self.random.shuffle(columns)
        index = self.index(scope, 1) if self.chance(0.6) else self.word_in_memory(scope)
        total, add = ex.variable("t0", self.data), op.addition(self.data)
        reads_own, shift, writes = self.chance(0.5), self.random.choice((0, 0, 1, -1)), self.chance(0.6)
        body = []
        for wanted in columns:
            column = self.rows.column(scope.spans, wanted + shift)
            value = (self.rows.own(column) if reads_own else self.rows.looked_up(index, column)).read()
            body.append(st.assignment("t0", add.of(total, value)))
            if writes:
                body.append(st.store(self.rows.own(self.rows.column(scope.spans, wanted)), total))
            if self.chance(0.08):
                body.append(self.change_data(scope))
        return control.block(tuple(body))

    def add_to_sums(self, scope: Scope) -> Body:
        """Each sum takes its own pair from two lists of factors, or now and then another sum."""
        side = math.isqrt(len(self.sums))
        factors = [ex.variable(name, self.data) for name in FACTOR_NAMES[:side + -(-len(self.sums) // side)]]
        counter, start = scope.spans[-1].name if scope.spans else "", self.random.randrange(1000)
        is_plain = (not scope.spans or scope.spans[-1].low == 0 and scope.spans[-1].high < 64) and self.chance(0.7)
        body = [st.assignment(factor.template, places.factor(self.data, counter, start + index, index < side).read()
                              if is_plain and self.chance(0.9) else self.datum_in_memory(scope, self.data))
                for index, factor in enumerate(factors)]
        for index, name in enumerate(self.sums):
            other = self.random.choice(self.sums) if self.chance(0.04) else FACTOR_NAMES[index % side]
            product = op.multiplication(self.data).of(ex.variable(name, self.data), factors[side + index // side])
            body.append(st.assignment(name, op.addition(self.data).of(product, ex.variable(other, self.data))))
        if self.chance(0.2):
            copy, original = self.random.sample(self.sums, 2)
            body.append(st.assignment(copy, ex.variable(original, self.data)))
        return tuple(body)

    def keep_sums(self, scope: Scope) -> Statement:
        """More than there are registers, as in a blocked matrix product, in a loop or unrolled."""
        self.sums = SUM_NAMES[:self.random.randint(self.launch.most_sums // 2, self.launch.most_sums)]
        if self.chance(0.65):
            counter, depth = f"j{scope.depth}", self.launch.scalars["depth"]
            inner = replace(self.loop_scope(scope, counter, depth, True, True),
                            spans=(*scope.spans, Span(counter, 0, depth - 1)))
            return control.counted_loop(counter, fixed(0), Term("depth", lambda _: depth), fixed(1),
                                        self.add_to_sums(inner))
        body = [statement for _ in range(3) for statement in self.add_to_sums(scope)]
        if "rows" in self.features:
            body += [st.store(self.rows.own(fixed(column)), ex.variable(name, self.data))
                     for column, name in zip(range(self.rows.length), self.sums)]
        return control.block(tuple(body))

    def change_word(self, scope: Scope) -> Statement:
        if self.chance(0.4, "private"):
            return st.store(places.private(self.own_name, UINT).of(self.small_index(scope)), self.value(scope))
        if self.chance(0.06):
            value = self.uniform(scope) if self.chance(0.5) else self.small_index(scope)
            return st.store(places.ONCE.of(self.uniform(scope), self.index(scope, 1)), value)
        if self.chance(0.03):
            record = places.OWN_RECORD
            return st.store(record, op.compositions(record.kind)[1].of(*(self.small_index(scope) for _ in range(4))))
        if self.chance(0.28):
            place, value = self.random.choice(self.own_words), self.value(scope)
            return st.store(place, ex.ADD.of(place.read(), value) if self.chance(0.6) else value)
        name = self.random.choice(self.varying)
        if scope.uniform_counters and self.chance(0.2):
            return st.assignment(name, ex.named(scope.uniform_counters[-1]))
        return st.assignment(name, self.mixed(ex.variable(name), self.value(scope)))

    def mixed(self, old: Expression, new: Expression) -> Expression:
        return ex.ADD.of(ex.MULTIPLY.of(old, ex.constant(3)) if self.chance(0.3) else old, new)

    def statement(self, scope: Scope) -> Statement:
        if not self.sums and scope.trips < 9 and self.chance(0.6, "sums"):
            self.fuel -= 2
            return self.keep_sums(scope)
        if scope.depth < 4 and self.fuel >= 0 and self.chance(0.45 if scope.depth == 1 else 0.3):
            return self.control_flow(scope)
        if self.fuel >= 0 and scope.may_break and (scope.may_part_from_loop or scope.is_together) and self.chance(0.2):
            self.fuel += 1
            return self.leave_loop(scope)
        if vote := self.vote(scope, 0.3):
            return vote[0]
        if scope.is_together and self.chance(0.45 if self.features & {"barriers", "collectives"} else 0.05):
            return self.together(scope)
        if self.chance(0.1, "returns"):
            return control.leave("return", self.condition(scope, False), self.vote(scope, 0.3))
        if self.chance(0.4, "atomics"):
            return self.atomic(scope)
        if self.chance(0.4, "structs"):
            return self.change_struct(scope)
        if self.chance(0.75, "rows"):
            return self.work_on_row(scope)
        return self.change_data(scope) if self.chance(0.85, "data") else self.change_word(scope)

    def start(self, used: set[str]) -> Body:
        scope = Scope()
        start = [st.assignment(name, self.index(scope, 1) if self.chance(0.6) else self.word_in_memory(scope))
                 for name in self.varying if name in used and self.chance(0.8)]
        start += [st.assignment(name, self.datum_in_memory(scope, self.data))
                  for name in self.data_names if name in used and self.chance(0.6)]
        if "collectives" not in self.features and self.chance(0.5, "grid"):
            start.insert(0, control.leave("return", IS_OUTSIDE))
        return tuple(start)

    def end(self, used: set[str]) -> Body:
        """Stores what depends on everything that the kernel has changed."""
        scope = Scope()
        results = [ex.variable(name) for name in (*self.varying, "u0", "u1") if name in used]
        results += [places.private(self.own_name, UINT).of(self.small_index(scope)).read()] * (self.own_name in used)
        results += [places.DIGEST.of(places.private("mine", ITEM).of(ex.named("me")).read())] * ("mine" in used)
        results += [op.bits(self.data.scalar).of(ex.variable("e0", self.data.scalar))] * ("e0" in used)
        if self.shared_name in used:
            results.append(places.shared(self.shared_name, places.ANY_PLACE).of(self.index(scope, 1)).read())
        data = [ex.variable(name, self.data) for name in self.data_names if name in used]
        data += [places.private("window", self.data).of(self.small_index(scope)).read()] * ("window" in used)
        data += [places.shared("tile", places.ANY_PLACE, self.data).of(self.index(scope, 0)).read()] * ("tile" in used)
        if "strip" in used:
            data += [self.rows.own(fixed(column)).read() for column in range(self.rows.length)]
        while len(results) > 1:
            results.append(ex.ADD.of(ex.MULTIPLY.of(results.pop(), ex.constant(5)), results.pop()))
        while len(data) > 1:
            data.append(op.addition(self.data).of(data.pop(), data.pop()))
        own = self.grid.own_pixel() if self.chance(0.7, "grid") else self.random.choice(self.own_data)
        is_planar = self.chance(0.7)
        totals = [st.store(places.total(self.data, index, len(self.sums), is_planar), ex.variable(name, self.data))
                  for index, name in enumerate(self.sums)]
        return (*totals, *(st.store(own, datum) for datum in data),
                *(st.store(places.RESULT, word) for word in results))

    def case(self) -> Case:
        body = self.body(Scope())
        body = self.start(words(st.code_of(body))) + body
        return Case(body + self.end(words(st.code_of(body))), self.launch)


def generate(seed: int) -> Case:
    return Generator(seed).case()
