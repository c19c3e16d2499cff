"""Kernels that are compiled again for what their launches have in common."""
import functools
import os
from collections.abc import Callable

import numpy as np
import pyopencl as cl

from .isolation import case, long_case
from .kit import (SPIN, Array, bind, build, configure, context, device, download, eventually, in_children, launch,
                  logged, numbers, require, rng, run, same, u32, upload)


def spun(v: Array, rounds: int) -> Array:
    for i in range(rounds):
        v = (v ^ v >> 7) * u32(5) + u32(i)
    return v


def until_specialized(launch_once: Callable[[], object]) -> None:
    def is_specialized() -> bool:
        launch_once()
        return "full" in logged("ran k")[-1]
    eventually(is_specialized, "no full variant took over")


@case
def hot_kernel_is_specialized_for_as_long_as_its_facts_hold() -> None:
    configure(log="builds,launches")
    program, v = build(SPIN), numbers(4096)
    want = spun(v, 5000)
    until_specialized(lambda: same(run(program, v.size, 16, v, u32(5000)), want))
    require(logged("full variant of k local=16x1x1 global=4096x1x1 #0:distinct #1=5000"), f"it said {logged('of k')}")
    for size, group, rounds in (4096, 16, 7), (4096, 8, 5000), (64, 16, 5000):
        same(run(program, size, group, v[:size], u32(rounds)), spun(v[:size], rounds))
        require("quick" in logged("ran k")[-1], "a variant ran a launch that does not fit it")


@case
def first_launch_that_is_likely_to_be_long_gets_no_quick_variant() -> None:
    configure(log="builds,launches", threads=1)
    v = numbers(1 << 14)
    same(run(build(SPIN.replace("< n", "< 3")), v.size, 16, v, u32(0)), spun(v, 3))
    require(logged("quick variant of k") and not logged("full variant"), f"it said {logged()}")
    same(run(build(SPIN.replace("< n", "< 2000")), v.size, 16, v, u32(0)), spun(v, 2000))
    require(len(logged("quick variant of k")) == 1 and "full" in logged("ran k")[-1], f"it said {logged()}")


@case
def estimate_of_a_first_launch_is_cached_for_any_scalars() -> None:
    configure(log="builds", threads=1, cache=1, cache_dir="cache")
    v = numbers(1 << 14)
    for rounds in 1, 2:
        same(run(build(SPIN), v.size, 16, v, u32(rounds)), spun(v, rounds))
    require(len(logged("estimate for k from the cache")) == 1, f"it said {logged()}")


@case
def kernel_that_sees_many_image_formats_gets_one_quick_variant_for_all() -> None:
    configure(specialize="off", log="builds")
    program = build("""kernel void k(global uint *out, read_only image2d_t image) {
        out[GID] = read_imageui(image, (int2)(GID, 0)).x;
    }""")
    types = {np.uint8: cl.channel_type.UNSIGNED_INT8, np.uint16: cl.channel_type.UNSIGNED_INT16,
             np.uint32: cl.channel_type.UNSIGNED_INT32}
    for order, channels in (cl.channel_order.R, 1), (cl.channel_order.RGBA, 4), (cl.channel_order.R, 1):
        for dtype, channel_type in types.items():
            v = numbers(8, channels, below=256)
            image = cl.Image(context(), cl.mem_flags.COPY_HOST_PTR, cl.ImageFormat(order, channel_type), (8, 1),
                             hostbuf=v.astype(dtype))
            same(run(program, 8, None, numbers(8), image), v[:, 0])
    require(len(logged("quick variant of k")) == 5 and len(logged("#1=")) == 4, f"it said {logged()}")


@case
def argument_that_keeps_changing_is_not_assumed() -> None:
    configure(log="builds,launches")
    buffer = upload(numbers(4096))
    kernel, counter = bind(build(SPIN), buffer), iter(range(5000, 1 << 30))

    def step() -> None:
        kernel.set_arg(1, u32(next(counter)))
        launch(kernel, 4096, 16).wait()
    until_specialized(step)
    step()
    require("full" in logged("ran k")[-1], "the variant does not serve the next launch")
    require(len(logged("full variant of k")) <= 2, f"it said {logged('of k')}")


@case
def variant_for_distinct_buffers_is_not_used_when_they_overlap() -> None:
    configure(log="launches")
    program = build("""kernel void k(global uint *sums, global uint *terms, uint n) {
        for (uint i = 0; i < n; i++) sums[GID] += terms[GID];
    }""")
    v = numbers(4096)
    until_specialized(lambda: same(run(program, v.size, 16, v, v, u32(5000)), v * 5001))
    whole = upload(v)
    same(run(program, v.size, 16, whole, whole.get_sub_region(0, v.nbytes), u32(5000)), 0)  # Every bit is shifted out.


@case
def launch_with_distinct_buffers_does_not_settle_for_a_variant_without() -> None:
    configure(specialize="eager", log="builds")
    program, v = build("kernel void k(global uint *a, global uint *b) { a[GID] += b[GID]; }"), numbers(8)
    both = upload(v)
    same(run(program, 8, 8, both, both), 2 * v)
    same(run(program, 8, 8, v, v), 2 * v)
    require(len(logged("full variant")) == 2 and logged("#0:distinct #1:distinct"), f"it said {logged()}")


@case
def full_variant_takes_over_a_running_launch() -> None:
    """Each group is slow until a like launch, on workers of its own, has run in the full variant."""
    configure(log="launches", threads=2)
    program = build("""kernel void k(global uint *counts, volatile global uint *slow) {
        for (uint i = 0; i < 1000000 && *slow; i++) {}
        SYNC;
        counts[GID] += 1;
    }""")
    slow, counts = np.ones(1, u32), upload(np.zeros(1 << 18, u32))
    flag = cl.Buffer(context(), cl.mem_flags.USE_HOST_PTR, hostbuf=slow)
    done = launch(bind(program, counts, flag), 1 << 18, 2)
    aside = cl.CommandQueue(context(), device().create_sub_devices([cl.device_partition_property.EQUALLY, 1])[0])
    others = upload(numbers(1 << 18)), upload(np.zeros(1, u32))
    until_specialized(lambda: launch(bind(program, *others), 1 << 18, 2, on=aside).wait())
    slow[0] = 0
    done.wait()
    same(download(counts), 1)
    require("full" in logged("ran k")[-1], "the launch ended in the quick variant")


@case
def division_that_rows_share_is_right_for_rows_without_the_first() -> None:
    configure(specialize="eager", bundle="2x1x2")
    source = """kernel void k(global ulong *v, global const ulong *wanted) {
      const size_t place = get_global_id(1) * 8 + GID;
      if (wanted[place]) v[place] = (0x100000001 + GID) / (GID + 2);
    }"""
    place = np.arange(32, dtype=np.uint64)
    wanted = place // 8 % 2
    got = run(source, (8, 4), (8, 4), np.zeros_like(place), wanted)
    same(got, wanted * ((place % 8 + np.uint64(0x100000001)) // (place % 8 + 2)))


@case
def eager_compiles_for_each_launch() -> None:
    configure(specialize="eager", log="builds")
    program, v = build(SPIN), numbers(64)
    for rounds in 1, 2, 1:
        same(run(program, 64, 8, v, u32(rounds)), spun(v, rounds))
    require(len(logged("full variant")) == 2 and not logged("quick variant"), f"it said {logged()}")


@case
def only_kernels_that_run_are_compiled() -> None:
    configure(log="builds")
    program = build("".join(f"kernel void k{i}(global uint *v) {{ v[GID] = {i}; }}\n" for i in range(200)))
    require(len(program.all_kernels()) == 200, "some kernels are missing")
    same(run(program, 8, None, numbers(8), name="k123"), 123)
    require(len(logged("variant of")) == 1, f"it said {logged()}")


@long_case
def same_bits_with_and_without_avx512() -> None:
    """The maths functions, whose last bits are the driver's choice, capped at AVX2 and with all that the CPU has."""
    if os.uname().machine != "x86_64":
        return
    calls = [f"{name}(x)" for name in """acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh cospi erf
             erfc exp exp2 exp10 expm1 lgamma log log2 log10 log1p round rsqrt sin sinh sinpi sqrt tan tanh tanpi
             tgamma""".split()]
    calls += [f"{name}(x, y)" for name in "atan2 atan2pi fdim fmod hypot pow powr remainder distance".split()]
    calls += ["x * y + x", "mad(x, y, y)", "mix(x, y, (T)0.3f)", "x / y", "pown(x, (int)GID % 40)", "rootn(x, 5)",
              "convert_int_sat_rte(x)", "convert_ulong_sat(x)", "length((T4)(x, y, 1, x))"]
    count = 2048
    source = "kernel void k(global T *out, global const T *in) { T x = in[GID], y = in[GID ^ 77];" + "".join(
        f"out[{index * count} + GID] = {call};" for index, call in enumerate(calls)) + "}"

    def evaluate(level: str, name: str, values: Array) -> None:
        configure(cpu=level, specialize="eager")
        program = build(source, f"-D T={name} -D T4={name}4")
        results = run(program, count, 64, np.zeros(len(calls) * count, values.dtype), values)
        np.where(np.isnan(results), np.nan, results).tofile(level)
    for name, dtype in ("float", np.float32), ("double", np.float64):
        anything = np.frombuffer(rng.bytes(count * 8), dtype)[:count // 2]
        values = np.append(anything, rng.normal(0, 3, count // 2).astype(dtype))
        in_children(*(functools.partial(evaluate, level, name, values) for level in ("x86-64-v3", "x86-64-v4")),
                    seconds=150)
        same(np.fromfile("x86-64-v3", u32), np.fromfile("x86-64-v4", u32))
