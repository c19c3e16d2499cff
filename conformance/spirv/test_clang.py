"""A kernel that Clang has compiled to SPIR-V gives the same results as its source."""
import numpy as np
import pyopencl as cl
import pytest

from conformance.cases.kit import built, context, queue
from conformance.spirv.kit import compile_offline, from_source, launch, load

SIZE = 64
LEVELS = pytest.mark.parametrize("level", ["-O0", "-O2"])

# Each is the body of a kernel over `f` and `n`, which hold four numbers for each work-item.
BODIES = {
    "maths": """
        int4 e; float4 c, x = f[i];
        f[i] = sincos(x, &c) + c + frexp(x, &e) + ldexp(x, 2) + pown(x, e) + clamp(x, -1.f, 1.f) + max(x, 0.5f)
               + step(0.f, x) + length(x) + dot(x, c) + cross(x, c) + fract(x, &c) + fmod(x, 3.f);
        n[i] = e + ilogb(x) + isnan(sqrt(x)) + signbit(x) + isless(x, c);""",
    "integers": """
        int4 x = n[i]; uint4 u = as_uint4(x);
        n[i] = as_int4(abs(x) + min(u, 7u) + rotate(u, u) + clz(u) + mad_sat(u, u, u) + popcount(u)) + min(x, 7)
               + hadd(x, x.yzwx) + (x >> x.wzyx) + x / 7 + x % 5 + any(x) + all(x.xy) + select(x, x.wzyx, x)
               + upsample(convert_short4(x), convert_ushort4(u)) + shuffle2(x, x + 1, u);""",
    "conversions": """
        n[i] = convert_int4(convert_uchar4_sat(n[i])) + convert_int4_rtn(f[i]) + convert_int4_sat_rte(f[i] * 1e9f);
        short halves[4];
        vstore_half4_rtz(f[i], 0, (half *)halves);
        f[i] = vload_half4(0, (half *)halves) + convert_float4_rtp(n[i]) + vload3(0, (global float *)(f + i)).xyzx;""",
    "structures": """
        struct { char tag; int4 part; int history[5]; } a = {0}, b;
        for (int step = 0; step < (n[i].x & 7); ++step) a.history[step % 5] += n[i].y + step;
        a.part = n[i];
        b = a;
        switch (n[i].z & 3) { case 0: b.tag = 1; case 1: b.tag += 2; break; default: b.tag = 7; }
        n[i] = b.part + b.history[n[i].w & 3] + b.tag;""",
    "loops": """
        int sum = 0;
        for (uint at = i; at < 200 + (n[i].x & 31); at += get_global_size(0)) sum += ((global int *)f)[at];
        for (int row = -3; row < n[i].y % 50; ++row) sum += row < (int)i ? ((global int *)f)[4 * row + 12] : 1;
        n[i] = sum;""",
    "variables": """
        n[i] = (int4)(table[n[i].x & 3], *third, table[1], *middle);""",
    "generic pointers": """
        local int shared[64]; int own = 3;
        shared[i] = 2;
        int *any = i % 3 == 0 ? (int *)(n + i) : i % 3 == 1 ? (int *)(shared + i) : (int *)&own;
        n[i] = (int4)(*any, to_global(any) != 0, to_local(any) != 0, to_private(any) != 0);""",
    "local memory together": """
        local float4 tile[64];
        event_t copied[] = {async_work_group_copy(tile, f, 32, 0),
                            async_work_group_strided_copy(tile + 32, f + 1, 32, 2, 0)};
        wait_group_events(2, copied);
        float4 other = tile[63 - i];
        work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
        f[i] = other;""",
    "components together": """
        n[i / 4][i % 4] += (int)sqrt((float)(i * i));
        ((global float3 *)f)[i / 2][i % 2] = i;""",
    "collectives together": """
        int x = n[i].x >> 8;
        n[i] = (int4)(work_group_scan_exclusive_add(x) + work_group_broadcast(x, 5) + work_group_any(x > 0),
                      sub_group_reduce_max((uint)x) + sub_group_broadcast(x, 2) + sub_group_all(x > 0),
                      get_sub_group_id() * 100 + get_sub_group_local_id(), get_num_sub_groups());""",
    "atomics together": """
        local int counts[4]; local atomic_uint highest;
        if (i < 4) counts[i] = 0;
        if (i == 0) atomic_store(&highest, 0);
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_inc(counts); atomic_min(counts + 1, n[i].x); atomic_xor(counts + 2, n[i].y);
        for (int seen = 0, old; (old = atomic_cmpxchg(counts + 3, seen, seen + 3)) != seen;) seen = old;
        atomic_fetch_add_explicit(&highest, n[i].z, memory_order_relaxed);
        barrier(CLK_LOCAL_MEM_FENCE);
        n[i] = (int4)(counts[0], counts[1], counts[2], counts[3]) + (int)atomic_load(&highest);""",
}


def both(source, level):
    return built(from_source(source), "-cl-std=CL3.0"), built(load(compile_offline(source, level)))


@LEVELS
@pytest.mark.parametrize("name", BODIES)
def test_kernel(name, level):
    source = f"""
        constant int table[] = {{3, 1, 4, 1}};
        global int numbers[] = {{5, 9, 2, 6}};
        global int *global third = numbers + 2;
        global struct {{ short first; char middle, last; }} members = {{1, 2, 3}};
        global char *global middle = &members.middle;
        kernel void k(global float4 *f, global int4 *n) {{ size_t i = get_global_id(0); {BODIES[name]} }}"""
    random = np.random.default_rng(1)
    given = random.uniform(-9, 9, 4 * SIZE).astype(np.float32), random.integers(-2**31, 2**31, 4 * SIZE, np.int32)
    want, got = (launch(program, SIZE, SIZE, *given) for program in both(source, level))
    assert any((before != after).any() for before, after in zip(given, want))
    np.testing.assert_array_equal(got[0], want[0])
    np.testing.assert_array_equal(got[1], want[1])


@LEVELS
def test_printf(level, capfd):
    launch(built(load(compile_offline("""
        kernel void k(global int *v) { printf("%d %s %.1f %v2hlf\\n", v[0], "and", 2.5f, (float2)(1, v[0])); }""",
                                      level))), 1, 1, np.int32([7]))
    assert capfd.readouterr().out == "7 and 2.5 1.000000,7.000000\n"


@LEVELS
@pytest.mark.parametrize("suffix, element, channel", [
    ("i", np.int8, cl.channel_type.SIGNED_INT8), ("ui", np.uint8, cl.channel_type.UNSIGNED_INT8),
    ("f", np.uint8, cl.channel_type.UNORM_INT8)])
def test_images(level, suffix, element, channel):
    source = f"""
        constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
        kernel void k(read_only image2d_t from, write_only image2d_t to, sampler_t given) {{
            int2 at = (int2)(get_global_id(0) % get_image_width(to), get_global_id(0) / get_image_width(to));
            write_image{suffix}(to, at, read_image{suffix}(from, edge, at + 1) / 2 + read_image{suffix}(from, at)
                                        + read_image{suffix}(from, given, convert_float2(at) * 0.3f) / 4);
        }}"""
    pixels = np.random.default_rng(1).integers(0, 256, (8, 8, 4)).astype(element)
    layout = cl.ImageFormat(cl.channel_order.RGBA, channel)
    sampler = cl.Sampler(context(), True, cl.addressing_mode.REPEAT, cl.filter_mode.NEAREST)
    results = []
    for program in both(source, level):
        images = [cl.Image(context(), cl.mem_flags.COPY_HOST_PTR, layout, (8, 8), hostbuf=pixels) for _ in range(2)]
        launch(program, SIZE, None, *images, sampler)
        results.append(np.empty_like(pixels))
        cl.enqueue_copy(queue(), results[-1], images[1], origin=(0, 0), region=(8, 8))
    assert (results[0] != pixels).any()
    np.testing.assert_array_equal(results[1], results[0])
