"""Private arrays and structs, large ones and those that live across a barrier."""
import numpy as np
import pyopencl as cl

from .isolation import MIB, case
from .kit import NO_ROOM, bind, build, device, expect_code, numbers, run, same, u32

PRIVATE_TABLE = """kernel void k(global uint *v) {
    uint table[WORDS], seed = v[GID], sum = 0;
    for (uint i = 0; i < WORDS; i++) table[i] = seed + i * i;
    BETWEEN;
    for (uint i = 0; i < 8; i++) sum += table[(seed * 7919 + i * (WORDS / 8)) % WORDS];
    v[GID] = sum;
}"""


def check_private_table(words: int, group: int, between: str) -> None:
    program = build(PRIVATE_TABLE, f"-D WORDS={words} -D BETWEEN={between}")
    group = min(group, bind(program).get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, device()))
    v = numbers(2 * group, 1)
    index = (v * u32(7919) + np.arange(8, dtype=u32) * u32(words // 8)) % u32(words)
    same(run(program, v.size, group, v), (v + index * index).sum(axis=1, dtype=u32))


@case
def private_array_across_barrier() -> None:
    check_private_table(100, 64, "SYNC")


@case
def private_arrays_of_large_group() -> None:
    """64 KiB for each of 256 work-items, live across a barrier: the right result, or an error."""
    expect_code(lambda: check_private_table(16384, 256, "SYNC"), 0, *NO_ROOM)


@case
def private_array_4_mib() -> None:
    """The right result, or an error."""
    expect_code(lambda: check_private_table(MIB, 16, "(void)0"), 0, *NO_ROOM)


@case
def private_struct_alignment() -> None:
    v = numbers(2, 5, below=3)
    got = run("""typedef struct { char tag; long16 wide; } Item;
    kernel void k(global uint *v) {
        Item items[3];
        for (int i = 0; i < 3; i++) items[i].wide = (long16)(GID + i);
        Item *volatile chosen = &items[v[GID]];
        SYNC;
        v[GID] = (size_t)&chosen->wide % 128 * 1000 + chosen->wide.sf;
    }""", 10, 5, v)
    same(got, v.ravel() + np.arange(10))


@case
def private_arrays_in_do_while() -> None:
    """The loop has no barrier, and its end depends on private arrays written through pointers."""
    v = numbers(96, below=1 << 20)
    got = run("""void halve(uint *to, const uint *from, int n) { for (int i = 0; i < n; i++) to[i] = from[i] / 2; }
    kernel void k(global uint *v) {
        uint pair[2] = {v[GID], GID}, rounds = 0;
        do { halve(pair, pair, 2); rounds++; } while (pair[0] != pair[1]);
        v[GID] = rounds;
    }""", 96, 32, v)
    shifts = np.arange(1, 22)[:, None]
    same(got, (v >> shifts == np.arange(96) >> shifts).argmax(axis=0) + 1)
