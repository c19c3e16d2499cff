"""Makes a race-free kernel and a launch for it from a seed."""
import random

from . import atomics, control
from . import expressions as ex
from . import operations as op
from . import places, pointers
from . import statements as st
from .cases import Case, words
from .datatypes import ITEM, UINT
from .expressions import Expression
from .features import NEED_EVERYONE, draw_features, draw_fuel, draw_launch
from .flow import Flow
from .grids import IS_INSIDE
from .places import fixed
from .scope import Scope
from .statements import Body

# In characters. A few long kernels would take most of the time, so those are mostly drawn again.
LONGEST = (550,) * 10 + (800,) * 9 + (1600,)
IS_OUTSIDE = Expression(f"(uint)!({IS_INSIDE.code})", lambda machine: ~IS_INSIDE.meaning(machine))


class Generator(Flow):
    def first_word(self, scope: Scope) -> Expression:
        return places.TABLE[0].of(ex.named("me")).read() if self.chance(0.6) else self.word_in_memory(scope)

    def start(self, used: set[str]) -> Body:
        scope = Scope()
        start = [st.assignment(name, self.index(scope, 1) if self.chance(0.4) else self.first_word(scope))
                 for name in self.varying if name in used and self.chance(0.95)]
        start += [st.assignment(name, self.unknown()) for name in ("u0", "u1") if name in used and self.chance(0.6)]
        start += [st.assignment(name, self.datum_in_memory(scope, self.data))
                  for name in self.data_names if name in used and self.chance(0.6)]
        if self.features.isdisjoint(NEED_EVERYONE) and self.chance(0.5, "grid"):
            start.insert(0, control.jump(control.RETURN, IS_OUTSIDE))
        return tuple(start)

    def end(self, used: set[str]) -> Body:
        """Stores what depends on everything that the kernel has changed."""
        scope = Scope()
        results = [ex.variable(name) for name in (*self.varying, "u0", "u1") if name in used]
        results += [places.private(self.own_name, UINT).of(self.small_index(scope)).read()] * (self.own_name in used)
        results += [places.DIGEST.of(places.private("mine", ITEM).of(ex.named("me")).read())] * ("mine" in used)
        results += [places.DIGEST.of(places.GIVEN.read())] * ("given" in used)
        results += [op.bits(self.data.scalar).of(ex.variable("e0", self.data.scalar))] * ("e0" in used)
        results += [pointers.POCKET.of(self.small_index(scope)).read()] * ("pocket" in used)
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
        totals = [st.store(self.total(index), ex.variable(name, self.data)) for index, name in enumerate(self.sums)]
        return (*totals, *(st.store(own, datum) for datum in data),
                *(st.store(places.RESULT, word) for word in results))

    def case(self) -> Case:
        body = self.body(Scope())
        if "chain" in self.features:
            wait, post = self.random.choice(atomics.RELAYS)
            link = atomics.chain(wait, post, self.launch.group == (1, 1, 1)).of(self.value(Scope(), 1))
            at = self.random.randint(0, len(body))
            body = (*body[:at], link, *body[at:])
        body = self.start(words(st.code_of(body))) + body
        return Case(body + self.end(words(st.code_of(body))), self.launch)


def generate(seed: int) -> Case:
    source = random.Random(seed)
    features = draw_features(source)
    launch = draw_launch(source, features)
    fuel, longest = draw_fuel(source, features, launch), source.choice(LONGEST)
    while True:
        case = Generator(source, launch, features, fuel).case()
        if fuel <= 0 or len(st.code_of(case.body)) <= longest * (4 if "sums" in features else 1):
            return case
        fuel, longest = fuel - source.randrange(2), longest + 100
