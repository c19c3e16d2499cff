"""Atomic updates, locks and other loops that wait. The order in which work-items get their turn never shows."""
from typing import Any

import numpy as np

from .launch import COUNTERS
from .machine import Machine
from .statements import Body, Statement, run

ATOMICS: dict[str, Any] = {"add": np.add, "max": np.maximum, "min": np.minimum, "or": np.bitwise_or,
                           "xor": np.bitwise_xor}
# Of a pointer to a counter and a value `w`.
RETRIES = (
    "uint old; do old = *p; while (atomic_cmpxchg(p, old, old + w) != old);",
    "for (uint old = 0, seen; (seen = atomic_cmpxchg(p, old, old + w)) != old;) old = seen;",
    "uint old = 0; while (!atomic_compare_exchange_weak((volatile global atomic_uint*)p, &old, old + w));",
)


def count(operation: str, retry: str = "") -> Statement:
    """Takes an index and a value. Each operation has counters of its own. Only "add" may be made of `retry`."""
    first = COUNTERS * list(ATOMICS).index(operation)

    def meaning(machine: Machine, self: Statement) -> None:
        index, value = (self.value(machine, which)[machine.active] for which in range(2))
        ATOMICS[operation].at(machine.buffer("counters"), first + index % COUNTERS, value)
    counter = f"&counters[{first} + {{0}} % {COUNTERS}]"
    if retry:
        return Statement(f"{{{{ volatile global uint* p = {counter}; uint w = {{1}}; {retry} }}}}", meaning)
    return Statement(f"atomic_{operation}({counter}, {{1}});", meaning)


def draw_tickets(machine: Machine, _: Statement) -> None:
    counters = machine.buffer("counters")
    tickets = counters[62] + np.arange(np.count_nonzero(machine.active), dtype=np.uint32)
    counters[62:] += np.array([tickets.size, (tickets * tickets).sum(dtype=np.uint32)], np.uint32)


TICKET = Statement("{{ uint n = atomic_inc(&counters[62]); atomic_add(&counters[63], n * n); }}", draw_tickets)

# Ways to do WORK under the lock `p`, and how many work-items may contend for it. With many threads, those that are
# preempted while they only wait would block a counter or a queue of tickets for minutes.
FEW, ALL = 6, 1 << 30
LOCKS = (
    ("while (atomic_cmpxchg(p, 0, 1)); WORK atomic_xchg(p, 0);", ALL),
    ("while (atomic_xchg(p, 1)) while (*p); WORK atomic_xchg(p, 0);", ALL),
    ("while (atomic_or(p, 1) & 1); WORK atomic_and(p, ~1u);", ALL),
    ("for (bool done = false; !done;) if (!atomic_xchg(p, 1)) {{ WORK atomic_xchg(p, 0); done = true; }}", ALL),
    ("for (int tries = 0; tries < 2000000000; ++tries) "
     "if (!atomic_cmpxchg(p, 0, 1)) {{ WORK atomic_xchg(p, 0); break; }}", ALL),
    ("uint seen; do seen = *p & ~1u; while (atomic_cmpxchg(p, seen, seen + 1) != seen); WORK atomic_inc(p);", ALL),
    ("volatile global atomic_uint* a = (volatile global atomic_uint*)p; uint seen = 0; "
     "while (!atomic_compare_exchange_strong(a, &seen, 1)) seen = 0; WORK atomic_store(a, 0);", ALL),
    ("while (atomic_inc(p)) atomic_dec(p); WORK atomic_dec(p);", FEW),
    ("uint turn = atomic_inc(p + 1); while (atomic_add(p, zero) != turn); WORK atomic_inc(p);", FEW),
)


def add_under_lock(which: int) -> Statement:
    """Takes a value. Each of `LOCKS` guards a sum of its own in plain memory."""
    code, contenders = LOCKS[which]

    def meaning(machine: Machine, self: Statement) -> None:
        added = self.value(machine)[:contenders][machine.active[:contenders]]
        machine.buffer("guarded")[which:which + 1] += added.sum(dtype=np.uint32)
    code = code.replace("WORK", f"FENCE; guarded[{which}] += w; FENCE;")
    return Statement(f"if (me < {contenders}) " * (contenders == FEW)
                     + f"{{{{ volatile global uint* p = locks + {2 * which}; uint w = {{0}}; {code} }}}}", meaning)


def try_lock(body: Body) -> Statement:
    """Everyone runs `body`, which must not jump out. Whoever gets the lock takes a number, and owes it meanwhile."""
    lock, number = (f"locks[{2 * len(LOCKS) + index}]" for index in range(2))
    return Statement(f"if (!atomic_xchg(&{lock}, 1)) {{{{ uint n = ++{number}; atomic_add(&counters[61], n); "
                     f"atomic_xchg(&{lock}, 0); {{0}} atomic_sub(&counters[61], n); }}}} else {{0}}",
                     lambda machine, self: run(self.bodies[0], machine), (), (body,))


POLLS = ("*p", "atomic_or(p, 0)", "atomic_add(p, zero)", "atomic_max(p, 0)", "atomic_cmpxchg(p, 0, 0)",
         "atomic_load((volatile global atomic_uint*)p)")


def chain(poll: str) -> Statement:
    """Takes a value, which each group adds to what the group before it hands on. All must get here, and only once."""
    def meaning(machine: Machine, self: Statement) -> None:
        links, before = machine.buffer("links"), 0
        for group, value in enumerate(self.value(machine)[machine.values["place"] == 0].tolist()):
            links[group] = before = (before + value) % (1 << 32) | 1
    return Statement("if (!place) {{ uint before = 0, w = {0}; volatile global uint* p = links + group; "
                     f"if (group) for (--p; !(before = {poll});); atomic_xchg(links + group, (before + w) | 1); }}}}",
                     meaning)
