"""Atomic updates, locks and other loops that wait. The order in which work-items get their turn never shows."""
from typing import Any

import numpy as np

from .datatypes import ELEMENTS, UINT
from .launch import COUNTERS, LINK_WORDS, LOCK_WORDS
from .machine import Machine
from .statements import Body, Statement, run

# Each operation, with the type of its counters. `and` spares some bits, or they would soon all be clear.
ATOMICS: dict[str, tuple[Any, str]] = {
    "atomic_add(P, W)": (np.add, "uint"), "atomic_sub(P, W)": (np.subtract, "uint"),
    "atomic_max(P, W)": (np.maximum, "uint"), "atomic_min(P, W)": (np.minimum, "uint"),
    "atomic_max((global int*)P, (int)W)": (np.maximum, "int"),
    "atomic_min((global int*)P, (int)W)": (np.minimum, "int"),
    "atomic_or(P, W)": (np.bitwise_or, "uint"), "atomic_xor(P, W)": (np.bitwise_xor, "uint"),
    "atomic_and(P, W | 0xff00ff00)": (np.bitwise_and, "uint"),
}
ADD = next(iter(ATOMICS))
# The counters below these are for tickets and the try-lock.
FIRST_COUNTER = 4
# Of a pointer to a counter and a value `w`.
RETRIES = (
    "uint old; do old = *p; while (atomic_cmpxchg(p, old, old + w) != old);",
    "for (uint old = 0, seen; (seen = atomic_cmpxchg(p, old, old + w)) != old;) old = seen;",
    "uint old = 0; while (!atomic_compare_exchange_weak((volatile global atomic_uint*)p, &old, old + w));",
)


def count(operation: str, retry: str = "") -> Statement:
    """Takes an index and a value. Each operation has counters of its own. Only `ADD` may be made of `retry`."""
    first = FIRST_COUNTER + COUNTERS * list(ATOMICS).index(operation)
    update, element = ATOMICS[operation]

    def meaning(machine: Machine, self: Statement) -> None:
        index, value = (self.value(machine, which)[machine.active] for which in range(2))
        value = value | np.uint32(0xFF00FF00 * (update is np.bitwise_and))
        dtype = ELEMENTS[element]
        update.at(machine.buffer("counters").view(dtype), first + index % COUNTERS, value.view(dtype))
    counter = f"&counters[{first} + {{0}} % {COUNTERS}]"
    if retry:
        return Statement(f"{{{{ volatile global uint* p = {counter}; uint w = {{1}}; {retry} }}}}", meaning)
    return Statement(operation.replace("P", counter).replace("W", "{1}") + ";", meaning)


def draw_tickets(machine: Machine, _: Statement) -> None:
    counters = machine.buffer("counters")
    tickets = counters[0] + np.arange(np.count_nonzero(machine.active), dtype=np.uint32)
    counters[:2] += np.array([tickets.size, (tickets * tickets).sum(dtype=np.uint32)], np.uint32)


TICKET = Statement("{{ uint n = atomic_inc(&counters[0]); atomic_add(&counters[1], n * n); }}", draw_tickets)

REAL_ATOMICS: dict[str, Any] = {"add": np.add, "sub": np.subtract, "min": np.minimum, "max": np.maximum}
# In a loop of more trips than this, a sum might outgrow the integers that a `float` holds, and the order would show.
MOST_EXACT_TRIPS = 100


def count_in_reals(operation: str) -> Statement:
    """Takes an index and a value, of which it makes a small whole number."""
    first = COUNTERS * (1 + list(REAL_ATOMICS).index(operation))

    def meaning(machine: Machine, self: Statement) -> None:
        index, value = (self.value(machine, which)[machine.active] for which in range(2))
        REAL_ATOMICS[operation].at(machine.buffer("reals"), first + index % COUNTERS,
                                   (value % 3 + 1).astype(np.float32))
    return Statement(f"atomic_fetch_{operation}((global atomic_float*)&reals[{first} + {{0}} % {COUNTERS}], "
                     "(float)({1} % 3 + 1));", meaning)


def draw_real_tickets(machine: Machine, _: Statement) -> None:
    reals = machine.buffer("reals")
    tickets = np.uint32(reals[0]) + np.arange(np.count_nonzero(machine.active), dtype=np.uint32)
    reals[0] += tickets.size
    machine.buffer("counters")[2:3] += (tickets * tickets).sum(dtype=np.uint32)


REAL_TICKET = Statement("{{ uint n = atomic_fetch_add((global atomic_float*)reals, 1.0f); "
                        "atomic_add(&counters[2], n * n); }}", draw_real_tickets)

FENCES = [Statement(f"{call};", lambda *_: None) for call in (
    "FENCE", "write_mem_fence(CLK_LOCAL_MEM_FENCE)",
    "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device)")]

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
TICKET_LOCK = len(LOCKS) - 1
OPEN_TO_ALL = [which for which, (_, contenders) in enumerate(LOCKS) if contenders == ALL]


def under_lock(which: int, work: str) -> str:
    """`work` may use `w`, which is the statement's value."""
    code, contenders = LOCKS[which]
    return (f"if (me < {contenders}) " * (contenders == FEW)
            + f"{{{{ volatile global uint* p = locks + {2 * which}; uint w = {{0}}; {code.replace('WORK', work)} }}}}")


def add_under_lock(which: int, is_for_leaders: bool = False) -> Statement:
    """Takes a value. Each of `LOCKS` guards a sum of its own in plain memory. A leader is the first of its group."""
    def meaning(machine: Machine, self: Statement) -> None:
        adds = machine.active & (machine.everyone < LOCKS[which][1]) & (machine.values["place"] * is_for_leaders == 0)
        machine.buffer("guarded")[which:which + 1] += self.value(machine)[adds].sum(dtype=np.uint32)
    return Statement("if (!place) " * is_for_leaders + under_lock(which, f"FENCE; guarded[{which}] += w; FENCE;"),
                     meaning)


def tally_under_lock(which: int, name: str) -> Statement:
    """Takes a value, which a group adds up in volatile local memory. Its sum so far is added to the variable `name`."""
    def meaning(machine: Machine, self: Statement) -> None:
        adds, group = machine.active & (machine.everyone < LOCKS[which][1]), machine.values["group"]
        tallies = machine.local("tally", UINT)[0, :, 0]
        np.add.at(tallies, group[adds], self.value(machine)[adds])
        machine.assign(name, machine.variable(name) + tallies[group])
    work = "mem_fence(CLK_LOCAL_MEM_FENCE); tally += w; mem_fence(CLK_LOCAL_MEM_FENCE);"
    return Statement(f"SYNC; {under_lock(which, work)} SYNC; {name} += tally;", meaning)


def try_lock(body: Body) -> Statement:
    """Everyone runs `body`, which must not jump out. Whoever gets the lock takes a number, and owes it meanwhile."""
    lock, number = (f"locks[{2 * len(LOCKS) + index}]" for index in range(2))
    return Statement(f"if (!atomic_xchg(&{lock}, 1)) {{{{ uint n = ++{number}; atomic_add(&counters[3], n); "
                     f"atomic_xchg(&{lock}, 0); {{0}} atomic_sub(&counters[3], n); }}}} else {{0}}",
                     lambda machine, self: run(self.bodies[0], machine), (), (body,))


POLLS = ("*p", "atomic_or(p, 0)", "atomic_add(p, zero)", "atomic_max(p, 0)", "atomic_cmpxchg(p, 0, 0)",
         "atomic_load((volatile global atomic_uint*)p)")
# Ways to wait for `before` from the group before, and to hand on `w`. Each group has a `Link`, and `p` points into it.
RELAYS = (
    *((f"for (p -= {LINK_WORDS}; !(before = {poll});); p += {LINK_WORDS};", "atomic_xchg(p, w);") for poll in POLLS),
    # Only a variable index keeps the copy from being split into loads.
    *(("Link copy; do copy = ((volatile global Link*)links)[group - 1]; "
       f"while (!(before = copy.words[(group - 1) % {LINK_WORDS}]));", "atomic_xchg(p, w);"),) * 2,
    # The lowest bit says that the link is ready, and the others count the polls.
    *((f"while (!(atomic_add(&locks[{LOCK_WORDS - 1} + group], 2) & 1)); FENCE; before = p[-{LINK_WORDS}];",
       f"*p = w; FENCE; atomic_inc(&locks[{LOCK_WORDS} + group]);"),) * 2,
)


def chain(wait: str, post: str, is_alone: bool) -> Statement:
    """Takes a value, which each group adds to what the group before it hands on. All must get here, and only once.

    Where each work-item `is_alone` in its group, the code names no group, so that groups may be merged.
    """
    is_staggered = "Link" in wait

    def meaning(machine: Machine, self: Statement) -> None:
        links, before = machine.buffer("links"), 0
        for group, value in enumerate(self.value(machine)[machine.values["place"] == 0].tolist()):
            links[group * LINK_WORDS + group % LINK_WORDS * is_staggered] = before = (before + value) % (1 << 32) | 1
    word = f"group * {LINK_WORDS}" + f" + group % {LINK_WORDS}" * is_staggered
    code = (f"{{{{ uint before = 0, w = {{0}}; volatile global uint* p = links + {word}; "
            f"if (group) {{{{ {wait} }}}} w = (before + w) | 1; {post} }}}}")
    return Statement(code.replace("group", "me") if is_alone else f"if (!place) {code}", meaning)
