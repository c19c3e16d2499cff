"""Draws the statements that do something, as opposed to those that decide what is done."""
import math

from . import atomics, control
from . import expressions as ex
from . import operations as op
from . import pixels, places, pointers
from . import statements as st
from . import teams
from .cases import FACTOR_NAMES
from .datatypes import UINT
from .expressions import Expression
from .scope import Scope
from .statements import Body, Statement
from .values import Values


class Actions(Values):
    def share(self, scope: Scope) -> Statement:
        if self.chance(0.6 if "jumps" in self.features else 0.1):
            return teams.BARRIER
        if self.chance(0.15):
            return teams.pass_along(self.random.choice(self.varying)).of(self.value(scope, 1))
        if self.chance(0.5, "structs"):
            return teams.publish("crates", self.struct(scope))
        if "data" in self.features:
            if self.chance(0.15):
                return teams.reduce_in_tree("tile", self.data, op.addition(self.data))
            return teams.publish("tile", self.datum(scope, self.data, 1))
        if self.shared_name == "shared" and self.chance(0.7, "subscripts"):
            return teams.publish("shared", self.value(scope), "((local uint4*)shared)[place / 4][place % 4]")
        if self.shared_name != "board" and self.chance(0.25):
            update = atomics.RETRIES[1] if self.chance(0.35) else "atomic_add(p, w);"
            return teams.publish_atomically(self.shared_name, update).of(self.index(scope, 1), self.value(scope, 1))
        return teams.publish(self.shared_name, self.value(scope))

    def contribution(self, scope: Scope) -> Expression:
        """Mostly what the work-item has just computed."""
        return ex.variable(self.random.choice(self.varying)) if self.chance(0.5) else self.value(scope, 1)

    def collective(self, scope: Scope) -> Statement:
        calls = teams.SUB_GROUP_COLLECTIVES if self.chance(0.8) else teams.GROUP_COLLECTIVES
        call = self.random.choice(list(calls))
        return teams.collective(self.random.choice(self.varying), call).of(self.contribution(scope))

    def collective_in_some(self, scope: Scope) -> Statement:
        """The sub-groups that went different ways must then meet again."""
        name, calls = self.random.choice(self.varying), self.random.choices(list(teams.SUB_GROUP_COLLECTIVES), k=2)
        inside, after = (teams.collective(name, call).of(ex.variable(name)) for call in calls)
        return control.block((teams.in_some_sub_groups(self.random.randrange(1, 15), (inside,)), after))

    def vote(self, scope: Scope) -> Statement:
        call = self.random.choice(list(teams.VOTES))
        return teams.collective(self.random.choice(self.varying), call).of(self.contribution(scope))

    def exchange_in_warp(self, scope: Scope) -> Statement:
        distances = self.random.sample((1, 2, 4, 8, 16, 31), self.random.choice((1, 1, 2)))
        exchange = teams.exchange_in_warp(self.random.choice(self.varying), distances).of(self.contribution(scope))
        if scope.trips < 10 and self.chance(0.25):  # No two of a warp contend, and nobody holds it at the exchange.
            lock = atomics.add_under_lock(self.random.choice(atomics.OPEN_TO_ALL), is_for_leaders=True)
            return control.block((lock.of(self.value(scope, 0)), exchange))
        return exchange

    def step_uniform(self, scope: Scope) -> Statement:
        name = self.random.choice(("u0", "u0", "u1"))
        return st.assignment(name, self.random.choice(ex.INDEXING[:5]).of(ex.variable(name), self.uniform(scope)))

    def atomic(self, scope: Scope) -> Statement:
        is_real = scope.trips <= atomics.MOST_EXACT_TRIPS and self.chance(0.25)
        if self.chance(0.2):
            return atomics.REAL_TICKET if is_real else atomics.TICKET
        update = (atomics.count_in_reals(self.random.choice(list(atomics.REAL_ATOMICS))) if is_real
                  else atomics.count(atomics.ADD, self.random.choice(atomics.RETRIES)) if self.chance(0.2)
                  else atomics.count(self.random.choice(list(atomics.ATOMICS))))
        return update.of(self.uniform(scope) if self.chance(0.35) else self.small_index(scope), self.value(scope, 1))

    def fence(self, _: Scope) -> Statement:
        return self.random.choice(atomics.FENCES)

    def lock(self, scope: Scope) -> Statement:
        which = self.random.randrange(len(atomics.LOCKS))
        if scope.is_together and self.chance(0.35):
            which = atomics.TICKET_LOCK if self.chance(0.6) else which
            return atomics.tally_under_lock(which, self.random.choice(self.varying)).of(self.value(scope, 1))
        return atomics.add_under_lock(which).of(self.value(scope, 1))

    def target(self, scope: Scope, space: str) -> pointers.Target:
        if space == "global":
            return space, self.random.choice(self.plain_words)
        return space, (pointers.POCKET if space == "local" else places.private("own", UINT)).of(self.small_index(scope))

    def use_pointer(self, scope: Scope) -> Statement:
        if self.chance(0.2):
            return pointers.copy_record(self.chance(0.6)).of(self.small_index(scope))
        space = self.random.choice(("global", *pointers.SPACES))
        other = space if self.chance(0.55) else self.random.choice(pointers.SPACES)
        return pointers.exchange_through(
            self.random.choice(pointers.ROUTES), (self.target(scope, space), self.target(scope, other)),
            self.chance(0.2), self.chance(0.4), self.random.choice(self.varying),
            self.unknown() if self.chance(0.3) else self.small_index(scope), self.value(scope, 0))

    def reveal(self, scope: Scope) -> Statement:
        return st.reveal(self.random.choice(op.views(self.data.scalar)), self.open_datum(scope))

    def change_component(self, scope: Scope) -> Statement:
        kind = self.data
        if "data" not in self.features or self.chance(0.15):
            is_added = not self.quad.writing and self.chance(0.4)
            return (st.add_to if is_added else st.store)(self.quad, self.value(scope, 1))
        value = self.datum(scope, kind.scalar, 1)
        if kind.width == 1 or self.chance(0.3):
            return st.store(self.piece, value)
        if self.chance(0.5) or kind.width == 3:
            return st.subscripted_assignment("t0", kind).of(self.small_index(scope), value)
        whole = places.private("window", kind).of(self.small_index(scope)) if self.chance(0.4) else self.own_data[0]
        return st.store(places.subscripted(whole, self.small_index(scope)), value)

    def walk_column(self, scope: Scope) -> Statement:
        """Adds up a column, or makes each of its elements from others."""
        if self.chance(0.3):
            earlier = self.columns.own(scope.column).read()
            return st.store(self.columns.own(scope.column), self.mixed(earlier, self.value(scope, 1)))
        if self.chance(0.5, "data"):
            element = self.columns.datum(scope.column, self.data).read()
            return st.assignment("t0", op.addition(self.data).of(ex.variable("t0", self.data), element))
        name = self.random.choice(self.varying)
        return st.assignment(name, self.mixed(ex.variable(name), self.columns.word(scope.column).read()))

    def change_struct(self, scope: Scope) -> Statement:
        if self.chance(0.4):
            return st.store(self.item(scope, True), self.struct(scope))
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

    def add_to_sums(self, scope: Scope, sums: list[str]) -> Body:
        """Each sum takes its own pair from two lists of factors, or now and then another sum."""
        side = math.isqrt(len(sums))
        factors = [ex.variable(name, self.data) for name in FACTOR_NAMES[:side + -(-len(sums) // side)]]
        counter, start = scope.spans[-1].name if scope.spans else "", self.random.randrange(1000)
        is_plain = (not scope.spans or scope.spans[-1].low == 0 and scope.spans[-1].high < 64) and self.chance(0.7)
        body = [st.assignment(factor.template, places.factor(self.data, counter, start + index, index < side).read()
                              if is_plain and self.chance(0.9) else self.datum_in_memory(scope, self.data))
                for index, factor in enumerate(factors)]
        for index, name in enumerate(sums):
            other = self.random.choice(sums) if self.chance(0.04) else FACTOR_NAMES[index % side]
            product = op.multiplication(self.data).of(ex.variable(name, self.data), factors[side + index // side])
            body.append(st.assignment(name, op.addition(self.data).of(product, ex.variable(other, self.data))))
        if self.chance(0.2):
            copy, original = self.random.sample(sums, 2)
            body.append(st.assignment(copy, ex.variable(original, self.data)))
        return tuple(body)

    def store_pixel(self, scope: Scope) -> Statement:
        value = pixels.AS_WORD.of(self.pixel(scope, self.random.choice((2, 3, 4, 5))))
        return st.add_to(self.random.choice(self.plain_words), value)

    def store_idiom(self, scope: Scope) -> Statement:
        return st.add_to(self.random.choice(self.plain_words), self.idiom(scope))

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
