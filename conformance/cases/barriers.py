"""Barriers, wherever the language allows them."""
from pathlib import Path

import numpy as np
import pyopencl as cl

from .isolation import case
from .kit import binary_of, build, error_code, from_binary, i32, in_children, numbers, run, same, u32


@case
def barrier_in_loop() -> None:
    """A running sum, with one program launched at several group sizes."""
    program = build("""kernel void k(global uint *v, local uint *t) {
        t[LID] = v[GID];
        for (uint step = 1; step < get_local_size(0); step *= 2) {
            SYNC;
            uint left = LID >= step ? t[LID - step] : 0;
            SYNC;
            t[LID] += left;
        }
        v[GID] = t[LID];
    }""")
    for group in 1, 7, 48, 128:
        v = numbers(5, group)
        same(run(program, v.size, group, v, cl.LocalMemory(4 * group)), v.cumsum(axis=1))


@case
def barrier_under_uniform_conditions() -> None:
    """The code around the barriers runs once per iteration, whichever of them are taken."""
    program = build("""kernel void k(global uint *v, int rows, int first, int second) {
        for (int r = 0; r < rows; r++)
            for (int c = 0; c <= r; c++) {
                v[GID] += 1;
                if (first) SYNC;
                v[GID] *= 3;
                if (second) SYNC;
                v[GID] += r + LID;
            }
        if (first != second) SYNC;
    }""")
    v = want = numbers(3, 16)
    for r in 0, 1, 1, 2, 2, 2:
        want = (want + 1) * 3 + r + np.arange(16)
    for first, second in (0, 0), (0, 1), (1, 0), (1, 1):
        same(run(program, 48, 16, v, i32(3), i32(first), i32(second)), want)


@case
def barrier_between_early_returns() -> None:
    """Whole groups leave before the barrier, and single work-items after it."""
    v = numbers(6, 24)
    got = run("""kernel void k(global uint *v) {
        local uint t[24];
        if (get_group_id(0) % 3 == 1) return;
        t[LID] = v[GID];
        SYNC;
        if (t[LID] & 1) return;
        v[GID] = t[23 - LID] + 1;
    }""", v.size, 24, v)
    same(got, np.where((np.arange(6)[:, None] % 3 == 1) | (v & 1 == 1), v, v[:, ::-1] + 1))


@case
def barrier_in_called_function() -> None:
    """Two kernels share the function, and one tests its local id on both sides of the call."""
    program = build("""
    __attribute__((noinline)) uint from_right(local uint *t, uint x) {
        t[LID] = x;
        SYNC;
        x = t[(LID + 1) % 16];
        SYNC;
        return x;
    }
    kernel void twice(global uint *v) { local uint t[16]; v[GID] = from_right(t, from_right(t, v[GID])); }
    kernel void k(global uint *v) {
        local uint t[16];
        if (LID == 0) v[GID] += 5000;
        v[GID] = from_right(t, v[GID]) + LID;
        if (LID == 0) v[GID] *= 2;
    }""")
    v, lid = numbers(4, 16), np.arange(16)
    same(run(program, 64, 16, v, name="twice"), np.roll(v, -2, axis=1))
    same(run(program, 64, 16, v), (np.roll(v + 5000 * (lid == 0), -1, axis=1) + lid) * (1 + (lid == 0)))


@case
def barrier_in_loop_of_varying_length() -> None:
    """Work-items loop for different lengths, but all are present in the iterations that have barriers."""
    v = want = numbers(2, 32)
    got = run("""kernel void k(global uint *v, uint together) {
        local uint t[32];
        uint x = v[GID];
        for (uint i = 0; i < together + LID; i++) {
            if (i < together) { t[LID] = x; SYNC; x = 2 * x + t[31 - LID]; SYNC; }
            x += 10;
        }
        v[GID] = x;
    }""", 64, 32, v, u32(2))
    for _ in range(2):
        want = 2 * want + want[:, ::-1] + 10
    same(got, want + 10 * np.arange(32))


@case
def barrier_loop_with_continue() -> None:
    v = want = numbers(3, 8)
    got = run("""kernel void k(global uint *v, uint left) {
        local uint t[8];
        while (left--) {
            t[LID] = v[GID];
            SYNC;
            if (left % 3 == 0) { v[GID] += LID; continue; }
            v[GID] += t[LID ^ 1];
            SYNC;
        }
    }""", 24, 8, v, u32(8))
    for left in reversed(range(8)):
        want = want + (np.arange(8) if left % 3 == 0 else want[:, np.arange(8) ^ 1])
    same(got, want)


@case
def barrier_between_repeated_bounds_checks() -> None:
    """A sum that exists only inside the image lives across barriers, in groups that overhang the edge."""
    weights = numbers(3, 8)
    got = run("""kernel void k(global uint *out, global const uint *weights, int width, int height) {
        local uint t[8];
        int x = GID, y = get_global_id(1);
        uint sum;
        if (x < width && y < height) sum = y;
        for (int pass = 0; pass < 3; pass++) {
            SYNC;
            if (get_local_id(1) == 0) t[LID] = weights[pass * 8 + LID];
            SYNC;
            if (x < width && y < height)
                for (int i = 0; i < 8; i++) sum += t[i] * x;
        }
        if (x < width && y < height) out[y * width + x] = sum;
    }""", (16, 12), (8, 4), np.zeros((10, 13), u32), weights, i32(13), i32(10))
    same(got, np.arange(10)[:, None] + np.arange(13) * int(weights.sum()))


@case
def barrier_after_path_that_never_ends() -> None:
    """An endless loop that no work-item enters does not teach the compiler anything about the rest."""
    v = numbers(2, 24)
    got = run("""kernel void k(global uint *v) {
        local uint t[4];
        if (LID % 6 == 0) {
            if (v[GID] > 5000) for (;;) {}
            t[LID / 6] = v[GID];
        }
        SYNC;
        v[GID] = t[LID / 6] + LID % 6;
    }""", 48, 24, v)
    same(got, v.reshape(8, 6)[:, :1] + np.arange(6))


@case
def barrier_many_conditional() -> None:
    """Thirty optional exchanges in a row: there are 2**30 paths, and the build must not follow each."""
    v = want = numbers(2, 16)
    chosen = 0x2D5B_A4C9
    steps = "".join(f"if (chosen >> {i} & 1) {{ t[LID] = x; SYNC; x += t[(LID + {i}) % 16]; SYNC; }} x ^= {i};\n"
                    for i in range(30))
    got = run(f"""kernel void k(global uint *v, uint chosen) {{
        local uint t[16];
        uint x = v[GID];
        {steps}
        v[GID] = x;
    }}""", 32, 16, v, u32(chosen))
    for i in range(30):
        want = (want + np.roll(want, -i, axis=1) if chosen >> i & 1 else want) ^ u32(i)
    same(got, want)


@case
def barrier_in_program_from_binary() -> None:
    """Conditional group copies in a loop, built in one process and loaded in another."""
    source = """kernel void k(global uint *out, global const uint *rows, int count) {
        local uint t[20];
        for (int r = 0; r < count; r++)
            if (r != 2) {
                event_t copied = async_work_group_copy(t, rows + 20 * r, 20, 0);
                wait_group_events(1, &copied);
                out[GID] += t[19 - LID];
                SYNC;
            }
    }"""
    in_children(lambda: Path("binary").write_bytes(binary_of(source)))
    rows = numbers(5, 20)
    got = run(from_binary(Path("binary").read_bytes()), 40, 20, np.zeros(40, u32), rows, i32(5))
    same(got, np.tile(rows[[0, 1, 3, 4], ::-1].sum(axis=0), 2))


@case
def barrier_divergent() -> None:
    """Bad input: some work-items return before the barrier. Any result or error will do."""
    error_code(lambda: run("""kernel void k(global uint *v, uint count) {
        local uint t[32];
        if (GID >= count) return;
        t[LID] = v[GID];
        SYNC;
        v[GID] = t[0];
    }""", 64, 32, numbers(64), u32(45)))


@case
def barriers_with_and_without_debug_information() -> None:
    """Kernels of both kinds take turns in one process."""
    source = "kernel void k(global uint *v) { local uint t[4]; t[LID] = v[GID]; SYNC; v[GID] = t[LID ^ 1]; }"
    v = numbers(32, 2)
    for program in [build(source), build(source, "-g")] * 4:
        same(run(program, v.size, 4, v), v[:, ::-1])
