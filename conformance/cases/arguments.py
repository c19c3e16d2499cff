"""Kernel arguments: structs, vectors, and buffers that overlap."""
import numpy as np

from .isolation import case
from .kit import STEP, bind, build, device, download, f32, i64, numbers, require, run, same, u32, upload


@case
def struct_arguments() -> None:
    """Small and large structs by value. Each work-item changes only its own copy."""
    pair = np.array((1.5, 2.25), "f4,f4")
    record = np.array((-3, 1 << 40, [10, 20, 30]), np.dtype("i1,i8,3i2", align=True))
    program = build("""typedef struct { float a, b; } Pair;
    typedef struct { char tag; long big; short list[3]; } Record;
    kernel void k(global long *out, Pair p, char c, Record r) {
        r.list[GID % 3] += GID;
        out[GID] = (long)(p.a * 100 + p.b * 4) + c + r.tag + r.big + r.list[0] + r.list[1] + r.list[2];
    }""")
    require(bind(program).num_args == 4, "wrong number of arguments")
    got = run(program, 48, 16, np.zeros(48, i64), pair.tobytes(), np.int8(-9), record.tobytes())
    same(got, 159 - 9 - 3 + (1 << 40) + 60 + np.arange(48))


@case
def three_element_vectors() -> None:
    """They take the room of four as arguments and in arrays, and of three with vstore3."""
    points, scale, shift = numbers(37, 4).astype(f32), np.array([2, 3, 4, 0], f32), np.array([1, -2, 3, 0], np.int8)
    got = run("""kernel void k(global float *packed, char c, float3 scale, char3 shift, global const float3 *points) {
        vstore3(points[GID] * scale + convert_float3(shift) + (float)c, GID, packed);
    }""", 37, None, np.full(37 * 3 + 1, -1, f32), np.int8(5), scale.tobytes(), shift.tobytes(), points)
    same(got, np.append((points * scale + shift + 5)[:, :3], -1))


@case
def same_buffer_for_two_arguments() -> None:
    v = numbers(256)
    buffer = upload(v)
    got = run("""kernel void k(global uint *a, global uint *b) {
        uint before = a[GID];
        b[GID] = before + 1;
        a[GID] = a[GID] * 2 + before;
    }""", 256, 64, buffer, buffer)
    same(got, 3 * v + 2)


@case
def sub_buffers_and_parent_in_turn() -> None:
    words = device().mem_base_addr_align // 32
    v = numbers(4 * words)
    parent, program = upload(v), build(STEP)
    for n, (start, count) in enumerate([(words, 2 * words - 1), (0, None), (2 * words, 2 * words), (0, words + 1)]):
        part = parent.get_sub_region(4 * start, 4 * count) if count else parent
        view = v[start:start + part.size // 4]
        view[:] = view * 3 + n
        same(run(program, view.size, None, part, u32(n)), view)
    same(download(parent), v)
