"""What goes wrong when work-items run as vector lanes."""
import mmap

import numpy as np
import pyopencl as cl

from .isolation import case
from .kit import context, device, fenced, i32, numbers, queue, run, same, u32, u64, u8


@case
def masked_division() -> None:
    """The divisions that would trap are in work-items that skip them."""
    a, b = numbers(256).astype(i32), numbers(256, below=4).astype(i32) - 1
    a[b == -1] = -2**31
    got = run("kernel void k(global int *a, global int *b) { if (b[GID] > 0) a[GID] = a[GID] / b[GID] + 9 % b[GID]; }",
              256, 64, a, b)
    divisor = np.maximum(b, 1)
    same(got, np.where(b > 0, a // divisor + 9 % divisor, a))


@case
def division_by_zero_does_not_trap() -> None:
    """OpenCL C gives x / 0 and INT_MIN / -1 an unspecified value and no exception."""
    a, b = numbers(128).astype(i32), numbers(128, below=5).astype(i32) - 1
    a[b == -1] = -2**31
    got = run("kernel void k(global int *a, global int *b) { a[GID] /= b[GID]; }", 128, 32, a, b)
    same(got[b > 0], a[b > 0] // b[b > 0])


@case
def masked_load_past_end_of_page() -> None:
    v = numbers(mmap.PAGESIZE // 4)
    got = run("""kernel void k(global uint *out, global const uint *in, int count) {
        int i = GID;
        out[i] = i + 5 < count ? in[i + 5] : 77;
    }""", v.size + 64, 64, np.zeros(v.size + 64, u32), fenced(v), i32(v.size))
    same(got, np.append(v[5:], [77] * 69))


@case
def masked_loop_with_uniform_bound() -> None:
    """Loops and loads that look uniform sit in branches that few or no work-items take."""
    v = numbers(128)
    got = run("""kernel void k(global uint *v, global const uint *missing, global const uint *bound) {
        uint x = v[GID];
        if (x > 5000) for (uint i = 0; i != missing[0]; i++) x += missing[i];
        if (x % 16 == 3) for (uint i = 0; i < bound[0]; i++) x += bound[1] ^ i;
        v[GID] = x;
    }""", 128, 64, v, None, np.array([6, 9], u32))
    same(got, v + (v % 16 == 3) * (9 ^ np.arange(6)).sum())


@case
def index_wraps_at_8_bits() -> None:
    """Neighbouring work-items read neighbouring words, except where the index wraps."""
    table = numbers(512)
    got = run("""kernel void k(global uint *out, global const uint *table, uchar start) {
        uchar near = start + GID, far = 3 * GID;
        out[GID] = table[near] * 1000 + table[far];
    }""", 384, 128, np.zeros(384, u32), table, u8(251))
    gid = np.arange(384)
    same(got, table[(251 + gid) % 256] * 1000 + table[3 * gid % 256])


@case
def index_wraps_at_32_bits() -> None:
    table = numbers(64)
    got = run("""kernel void k(global ulong *out, global const uint *table, uint start) {
        uint i = start + (uint)GID;
        out[GID] = i < 64 ? table[i] : (ulong)i;
    }""", 64, 64, np.zeros(64, u64), table, u32(2**32 - 11))
    same(got, np.append(np.arange(2**32 - 11, 2**32), table[:53]))


@case
def loop_with_two_entries() -> None:
    """Beyond the spec: support for irreducible control flow is left to the implementation."""
    v = numbers(128)
    got = run("""kernel void k(global uint *v) {
        uint x = v[GID], left = x % 5;
        if (x & 8) goto middle;
      top:
        x *= 3;
      middle:
        x += 7;
        if (left--) goto top;
        v[GID] = x;
    }""", 128, 32, v)
    want = np.where(v & 8, v, v * 3) + 7
    for done in range(4):
        want = np.where(v % 5 > done, want * 3 + 7, want)
    same(got, want)


@case
def compare_exchange_loops() -> None:
    """Retry loops on local and global memory, around barriers."""
    v = numbers(8, 32)
    got = run("""#define ADD(p, x) do seen = atomic_or(p, 0); while (atomic_cmpxchg(p, seen, seen + (x)) != seen)
    kernel void k(volatile global uint *total, global const uint *v) {
        volatile local uint sum;
        uint seen;
        if (LID == 0) sum = 0;
        SYNC;
        ADD(&sum, v[GID]);
        SYNC;
        ADD(total + LID % 2, sum);
    }""", 256, 32, np.zeros(2, u32), v)
    same(got, 16 * int(v.sum()))


@case
def lock_between_work_items() -> None:
    """Beyond the spec: nothing promises progress, but a lock freed in the branch that took it is common."""
    got = run("""kernel void k(volatile global uint *total, volatile global int *lock) {
        for (bool done = false; !done;)
            if (atomic_cmpxchg(lock, 0, 1) == 0) {
                atomic_xchg(total, atomic_or(total, 0) + (uint)GID);
                atomic_xchg(lock, 0);
                done = true;
            }
    }""", 128, 16, np.zeros(1, u32), np.zeros(1, i32))
    same(got, np.arange(128).sum())


@case
def recurrence_along_a_row() -> None:
    """Neighbouring loads and stores may each be combined, but no load may pass the store that it depends on."""
    for near in 1, 2, 3:
        rows = numbers(64 * 40).reshape(64, 40)
        got = run("""kernel void k(global uint *rows, int length) {
            global uint *row = rows + GID * 40;
            for (int i = NEAR + 1; i < length; i++) row[i] = row[i - NEAR] + row[i - NEAR - 1];
        }""".replace("NEAR", str(near)), 64, 32, rows.ravel(), i32(40))
        for i in range(near + 1, 40):
            rows[:, i] = rows[:, i - near] + rows[:, i - near - 1]
        same(got, rows.ravel())


@case
def neighbours_in_two_local_arrays() -> None:
    """Two arrays with one index look like one, until an access to the second comes between."""
    v = numbers(64)
    got = run("""kernel void k(global uint *v) {
        local uint a[128], b[128];
        const int j = 2 * LID + (v[GID] & 1);
        a[LID] = a[LID + 64] = b[LID] = b[LID + 64] = 0;
        SYNC;
        const uint before = a[2 * LID] + b[2 * LID];
        b[j] = 7;
        const uint loaded = before + b[2 * LID + 1];
        SYNC;
        a[2 * LID] = 1;
        b[2 * LID] = 20;
        b[2 * LID + 1] = b[j];
        SYNC;
        v[GID] = 100 * loaded + a[j & ~1] + b[j | 1];
    }""", 64, 64, v)
    same(got, np.where(v & 1, 708, 21))


@case
def loop_hint_keeps_the_order_of_a_sum() -> None:
    v = (numbers(4096) % 1000 / 7).astype(np.float32)
    got = run("""kernel void k(global float *sum, global const float *v, int n) {
        float total = 0;
        _Pragma("clang loop vectorize(enable)") for (int i = 0; i < n; i++) total += v[i];
        *sum = total;
    }""", 1, 1, np.zeros(1, np.float32), v, i32(len(v)))
    same(got, np.cumsum(v)[-1])


@case
def loop_ends_although_a_narrow_copy_of_its_counter_overflows() -> None:
    """Beyond the spec: the signed copy wraps."""
    got = run("""kernel void k(global uint *v, uint stop) {
        uint sum = 0;
        ulong wide = 0x7ffffff0 + (LID & 7);
        for (int narrow = wide; wide < 0x80000010; wide++, narrow++) {
            sum += narrow;
            if (sum == stop) break;
        }
        v[GID] = sum;
    }""", 40, 40, numbers(40), u32(9))
    same(got, [sum(range(0x7ffffff0 + item % 8, 0x80000010)) % (1 << 32) for item in range(40)])


@case
def index_that_wraps_in_an_idle_lane_of_a_large_buffer() -> None:
    """The first lane's index is 2^32 - 1, which for words is far beyond the buffer, and for bytes within it."""
    size = min(device().max_mem_alloc_size, (1 << 32) + 4096)
    values, large = numbers(256), cl.Buffer(context(), cl.mem_flags.READ_ONLY, size)
    cl.enqueue_copy(queue(), large, values)
    for name, elements in ("uint", values), ("uchar", values.view(np.uint8).astype(np.uint32)):
        got = run(f"""kernel void k(global uint *out, global const {name} *in) {{
            uint i = GID;
            if (i > 0) out[i] = in[i - 1] + in[3 * i - 2] + in[3 * i - 1];
        }}""", 64, 64, np.zeros(64, np.uint32), large)
        i = np.arange(1, 64)
        same(got[1:], elements[i - 1] + elements[3 * i - 2] + elements[3 * i - 1])
