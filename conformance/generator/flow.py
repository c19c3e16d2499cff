"""Draws bodies, and the branches, loops and jumps in them."""
import random
from collections.abc import Callable
from dataclasses import replace

from . import atomics, control
from . import expressions as ex
from . import places
from . import statements as st
from . import teams, walks
from .actions import Actions
from .cases import SUM_NAMES
from .control import Exit
from .expressions import Expression
from .grids import Span, remainder_of_x
from .launch import Launch
from .places import Place, Term, fixed
from .scope import Scope
from .statements import Body, Statement

IS_TURN = ex.pure("(uint)((({0} ^ {1}) & 3) == 0)", lambda a, b: (a ^ b) & 3 == 0)
ALWAYS = ex.constant(1)
DEEPEST = 4
WORD_TOPICS = ("wrapping", "bounded", "pixels", "idioms")

# Ways to make a statement, each with its weight, the feature that it needs, and whether it may stand here.
Choices = list[tuple[float, str, bool, Callable[[Scope], Statement]]]


class Flow(Actions):
    """`fuel` is how many statements the kernel may still get."""

    def __init__(self, source: random.Random, launch: Launch, features: set[str], fuel: int) -> None:
        super().__init__(source, launch, features)
        self.fuel = fuel
        self.sums: list[str] = []
        self.are_totals_planar = self.chance(0.7)
        self.has_column = False

    def choose(self, scope: Scope, choices: Choices) -> Statement:
        weights = [weight * (feature in self.features and is_allowed) for weight, feature, is_allowed, _ in choices]
        return self.random.choices(choices, weights)[0][-1](scope)

    def statement(self, scope: Scope) -> Statement:
        may_nest, together = scope.depth < DEEPEST and self.fuel >= 0, scope.is_together
        teamwork = 30 if self.has_column else 6
        is_about_words = "data" not in self.features or not self.features.isdisjoint(WORD_TOPICS)
        return self.choose(scope, [
            (9 if scope.depth == 0 else 5, "", may_nest, self.construct),
            (25 if scope.depth == 0 else 2, "jumps", may_nest, self.construct),
            (3 if self.has_column else 20, "columns", scope.depth < DEEPEST and scope.trips < 10,
             self.column_loop),
            (15, "sums", not self.sums and scope.trips < 9, self.keep_sums),
            (14 if scope.depth == 0 else 2, "walks", scope.depth < DEEPEST and scope.trips < 10, self.walk),
            (2, "", bool(scope.open_exits()), self.jump),
            (1, "returns", scope.may_return, self.early_return),
            (12 if scope.counters else 6, "barriers", together, self.share),
            (4, "barriers", together and scope.may_return and "returns" in self.features, self.barriers_in_a_row),
            (1.5, "barriers", together, self.step_uniform),
            (0.3, "", together, self.step_uniform),
            (teamwork, "collectives", together, self.collective),
            (8 if "narrow" in self.features else 0.5, "collectives", together, self.collective_in_some),
            (teamwork, "warps", together, self.exchange_in_warp),
            (teamwork, "votes", scope.may_vote, self.vote),
            (7, "atomics", True, self.atomic),
            (1, "atomics", True, self.fence),
            (0.1, "", True, self.fence),
            (10, "pointers", True, self.use_pointer),
            (6, "locks", True, self.lock),
            (3, "locks", may_nest, self.try_lock),
            (5, "structs", True, self.change_struct),
            (6, "subscripts", True, self.change_component),
            (12, "choices", True, self.reveal),
            (15, "rows", True, self.work_on_row),
            (25, "pixels", True, self.store_pixel),
            (25, "idioms", True, self.store_idiom),
            (6, "data", True, self.change_data),
            (6 if is_about_words else 1, "", True, self.change_word),
        ])

    def construct(self, scope: Scope) -> Statement:
        may_loop = scope.trips < 60
        return self.choose(scope, [
            (10, "", True, self.branch),
            (1.5, "", True, self.switch),
            (8, "", may_loop, self.wrapping_loop),
            (25, "grid", may_loop, self.counted_loop),
            (25, "rows", may_loop, self.counted_loop),
            (14, "jumps", scope.trips == 1, self.wrapping_loop),
            (3, "jumps", may_loop, self.entered_loop),
            (14, "jumps", scope.trips < 10 and scope.depth < 2, self.graph),
        ])

    def body(self, scope: Scope, least: int = 1) -> Body:
        body: list[Statement] = []
        while len(body) < least or self.fuel > 0 and (scope.depth == 0 or self.chance(0.5)):
            self.fuel -= 1
            body.append(self.statement(scope))
            scope = scope.after((body[-1],))
        return tuple(body)

    def arm(self, scope: Scope, least: int = 1, jumps: float = 0.7) -> Body:
        """A body that often ends in a jump, if the kernel is about those."""
        body = self.body(scope, least)
        scope = scope.after(body)
        return (*body, self.jump(scope)) if scope.open_exits() and self.chance(jumps, "jumps") else body

    def arms_in_a_row(self, scope: Scope, exits: list[list[Exit]], jumps: float) -> tuple[Body, ...]:
        """Each runs into the next, and has some further exits."""
        arms: list[Body] = []
        for further in exits:
            arms.append(self.arm(replace(scope, exits=(*scope.exits, *further)), int(self.chance(0.6)), jumps))
            scope = scope.after(arms[-1])
        return tuple(arms)

    # ------------------------------------------------------------ jumps

    def votes_on_the_way(self, scope: Scope, probability: float) -> Body:
        return (self.vote(scope),) if scope.may_vote and self.chance(probability, "votes") else ()

    def jump(self, scope: Scope) -> Statement:
        ways = scope.open_exits()
        way = self.random.choices(ways, [1 if way.code == "break" else 3 for way in ways])[0]
        is_uniform = not way.may_part or self.chance(0.15)
        parts = not (is_uniform and scope.is_together)
        condition, vote = self.condition(scope, is_uniform), self.votes_on_the_way(scope, 0.7)
        if vote and not is_uniform and scope.counters and self.chance(0.6):
            condition = IS_TURN.of(ex.named("me"), ex.named(scope.counters[-1]))
        if vote and self.chance(0.5):  # only a variant knows that `depth` is not zero
            return control.branch(condition, (*vote, control.jump(way, ex.named("depth"), (), parts)), ())
        if self.chance(0.5 if is_uniform and way.may_part else 0.05):
            condition = ALWAYS
        return control.jump(way, condition, vote, parts)

    def early_return(self, scope: Scope) -> Statement:
        return control.jump(control.RETURN, self.condition(scope, False), self.votes_on_the_way(scope, 0.3))

    def graph(self, scope: Scope) -> Statement:
        name, count, most = f"g{scope.depth}", self.random.choice((2, 3, 3, 4, 4)), self.random.choice((4, 6))
        is_together = scope.is_together and self.chance(0.6, "groups")
        inner = replace(scope.nested(is_together), trips=scope.trips * most, may_vote=False)
        labels = control.labels_of_graph(name, count)
        back = [Exit(f"goto {label}", label, not is_together, name) for label in labels]
        ahead = [Exit(f"goto {label}", label) for label in labels]
        # A cycle has several entries where the first node jumps ahead, and later ones jump back to the second.
        is_knotted = count > 2 and self.chance(0.7)
        exits = [ahead[2:-1] if is_knotted and node == 0 else back[1:max(2, node)] if is_knotted
                 else back[:node + 1] + ahead[node + 2:] for node in range(count)]
        fuel = self.uniform(scope) if is_together else self.small_index(scope)
        return control.graph(name, self.nearly(most) if self.chance(0.7) else fuel, most,
                             self.arms_in_a_row(inner, exits, 0.85))

    # ------------------------------------------------------------ branches

    def branch(self, scope: Scope) -> Statement:
        is_uniform = self.chance(0.75 if scope.is_together and scope.uniform_counters else 0.3)
        inner = scope.nested(is_uniform)
        return control.branch(self.condition(scope, is_uniform), self.arm(inner), self.arm(inner, 0))

    def barriers_in_a_row(self, scope: Scope) -> Statement:
        """Some work-items return, and the others take or skip each barrier together."""
        self.fuel -= 2
        name = self.random.choice(self.varying)
        steps = (control.branch(self.random.choice(ex.BIT_TESTS).of(self.unknown()),
                                (teams.BARRIER, st.add_to(self.random.choice(self.plain_words), ex.variable(name))), ())
                 for _ in range(self.random.randint(2, 5)))
        return control.block((self.early_return(scope), *steps))

    def switch(self, scope: Scope) -> Statement:
        name, is_uniform = f"w{scope.depth}", self.chance(0.3)
        leave = control.break_from(name, True)
        inner = replace(scope.nested(is_uniform), may_vote=False,
                        exits=(*(way for way in scope.exits if way.code != "break"), leave))
        cases = tuple((*case, control.jump(leave, ALWAYS)) if self.chance(0.7) else case
                      for case in self.arms_in_a_row(inner, [[]] * 3, 0.4))
        return control.switch(name, self.unknown() if is_uniform else self.value(scope, 1), cases)

    def try_lock(self, scope: Scope) -> Statement:
        return atomics.try_lock(self.body(replace(scope.nested(False), exits=(), may_vote=False, may_return=False)))

    # ------------------------------------------------------------ loops

    def loop_scope(self, scope: Scope, counter: str, trips: int, is_uniform: bool, has_uniform_length: bool) -> Scope:
        inner = scope.in_loop(counter, trips, has_uniform_length and self.chance(0.8, "groups"))
        return replace(inner, counters=(*scope.counters, counter),
                       uniform_counters=scope.uniform_counters + (counter,) * is_uniform)

    def wrapping_loop(self, scope: Scope) -> Statement:
        counter = f"i{scope.depth}"
        is_short = scope.trips >= 9 or "columns" in self.features
        most = self.random.choice((4, 5) if is_short else (4, 5, 5, 9, 9, 20))
        has_uniform_start, has_uniform_length = self.chance(0.65), self.chance(0.7)
        length = self.uniform(scope) if has_uniform_length else self.value(scope, 1)
        bounds = (self.uniform(scope) if has_uniform_start else self.index(scope, 1),
                  self.nearly(most) if has_uniform_length and self.chance(0.7) else length)
        inner = self.loop_scope(scope, counter, most, has_uniform_start, has_uniform_length)
        # Jumps need something to jump from, and something to pass over.
        is_forked = inner.depth < DEEPEST and self.chance(0.6, "jumps")
        body = (self.branch(inner), self.change_word(inner)) if is_forked else self.body(inner)
        inner = inner.after(body)
        if inner.exits[-1].may_part and self.chance(0.25, "votes"):  # only `continue` leads round
            body += (control.jump(control.continue_in(counter), self.condition(inner, False), (), True),
                     control.jump(inner.exits[-1], ALWAYS, self.votes_on_the_way(inner, 1), True))
        strides = (1, 1 << 29, 0x61C88647) if "wrapping" in self.features else (1, 1, 1, 2, 64, 100)
        return control.loop(counter, self.random.choice(control.LOOP_SPELLINGS), most, bounds,
                            self.random.choice(strides), body)

    def walk(self, scope: Scope) -> Statement:
        counter, most = f"i{scope.depth}", self.random.choice((5, 9, walks.MOST_STEPS + 1))
        has_uniform_length = self.chance(0.75)
        trips = self.value(scope, 1) if not has_uniform_length else self.nearly(most)
        draw = self.pointer_loop if self.chance(0.55) else self.wide_loop
        return draw(scope, counter, most, trips, has_uniform_length)

    def rest_of_walk(self, inner: Scope) -> Body:
        if inner.is_together and self.chance(0.7, "barriers"):
            return (self.share(inner),)
        return self.body(inner) if self.fuel > 0 and self.chance(0.6) else ()

    def pointer_loop(self, scope: Scope, counter: str, most: int, trips: Expression, is_uniform: bool) -> Statement:
        walk, name = walks.draw_walk(self.random, self.columns.is_sheet_transposed), self.random.choice(self.varying)
        place = walk.place(counter)
        inner = replace(self.loop_scope(scope, counter, most, True, is_uniform), pointees=(*scope.pointees, place))
        read = ex.ADD.of(place.read(), ex.named(counter)) if self.chance(0.5) else place.read()
        body = (st.assignment(name, self.mixed(ex.variable(name), read)),
                *(st.store(place, ex.variable(name)),) * walk.is_written, *self.rest_of_walk(inner))
        return walks.pointer_loop(counter, self.random.choice(walks.POINTER_LOOP_SPELLINGS), walk, most, trips,
                                  self.uniform(scope), body)

    def wide_loop(self, scope: Scope, counter: str, most: int, trips: Expression, is_uniform: bool) -> Statement:
        # Where it starts may change how long it runs.
        is_uniform = is_uniform and self.chance(0.4)
        start = (self.uniform(scope) if is_uniform else self.index(scope, 1) if self.chance(0.6)
                 else ex.SUBTRACT.of(ex.constant(self.random.choice((1 << 31, 0))), self.index(scope, 0)))
        inner, name = self.loop_scope(scope, counter, most, is_uniform, is_uniform), self.random.choice(self.varying)
        use = self.random.choice(walks.uses_of_wide(counter)).of(self.small_index(scope))
        body = (st.assignment(name, self.mixed(ex.variable(name), ex.ADD.of(use, ex.named(counter)))),
                *self.rest_of_walk(inner))
        return walks.wide_loop(counter, self.random.choice(walks.RANGES), most, (start, trips),
                               self.random.choice((1, 1, 1, 3, 64)), body)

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
        body = (self.counted_loop(inner),) if is_nest else self.body(inner)
        return control.counted_loop(counter, first, end, stride, body)

    def column_loop(self, scope: Scope) -> Statement:
        """Long enough for a group to step through together. Often only some work-items run it, or all of it."""
        if self.chance(0.5):
            return control.branch(self.condition(scope, False), (self.unguarded_column_loop(scope.nested(False)),), ())
        return self.unguarded_column_loop(scope)

    def unguarded_column_loop(self, scope: Scope) -> Statement:
        counter, length, is_uniform = f"j{scope.depth}", self.launch.scalars["length"], self.chance(0.75)
        if not self.has_column and not self.features.isdisjoint(("collectives", "votes", "warps")):
            self.fuel = max(self.fuel, 1)  # for the team to do something with the result
        self.has_column = True
        first, end = self.columns.bounds(is_uniform)
        inner = replace(self.loop_scope(scope, counter, length, is_uniform, is_uniform), column=counter,
                        spans=(*scope.spans, Span(counter, 0, length - 1)))
        body = (self.walk_column(inner), *(self.body(inner) if self.fuel > 1 and self.chance(0.4) else ()))
        return control.counted_loop(counter, first, end, fixed(1), body)

    def entered_loop(self, scope: Scope) -> Statement:
        name, is_uniform = f"d{scope.depth}", self.chance(0.4)
        inner = replace(scope.in_loop(name, 3, is_uniform), may_vote=False)
        selector, trips = (self.unknown() if is_uniform else self.value(scope, 1) for _ in range(2))
        return control.entered_loop(name, self.random.choice(control.ENTERED_LOOP_SPELLINGS), selector, trips,
                                    self.arms_in_a_row(inner, [[]] * 3, 0.3))

    def total(self, index: int) -> Place:
        return places.total(self.data, index % len(self.sums), len(self.sums), self.are_totals_planar)

    def keep_sums(self, scope: Scope) -> Statement:
        """More than there are registers, as in a blocked matrix product, in a loop or unrolled."""
        self.fuel -= 2
        self.sums = SUM_NAMES[:self.random.randint(self.launch.most_sums // 2, self.launch.most_sums)]
        if self.chance(0.65):
            counter, depth = f"j{scope.depth}", self.launch.scalars["depth"]
            inner = replace(self.loop_scope(scope, counter, depth, True, True),
                            spans=(*scope.spans, Span(counter, 0, depth - 1)))
            return control.counted_loop(counter, fixed(0), Term("depth", lambda _: depth), fixed(1),
                                        self.add_to_sums(inner, self.sums))
        body = [statement for _ in range(3) for statement in self.add_to_sums(scope, self.sums)]
        if self.chance(0.6):  # Each starts from where it, or a neighbour, is stored in the end.
            shift = self.random.choice((0, 0, 1, -1))
            body[:0] = [st.assignment(name, self.total(index + shift).read()) for index, name in enumerate(self.sums)]
        if "rows" in self.features:
            body += [st.store(self.rows.own(fixed(column)), ex.variable(name, self.data))
                     for column, name in zip(range(self.rows.length), self.sums)]
        return control.block(tuple(body))
