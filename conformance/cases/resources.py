"""Threads and memory: how few Weft takes, what happens when the system refuses them, and what a fork inherits."""
import os
import resource
import signal
from pathlib import Path

import numpy as np
import pyopencl as cl

from .isolation import MIB, case, long_case, resident_bytes
from .kit import (NO_ROOM, SPIN, STEP, bind, build, check_no_leak, check_step, configure, context, device, download,
                  error_code, eventually, expect_code, in_children, launch, numbers, queue, require, run, same,
                  thread_facts, u32, upload)


def limit_address_space(spare: int) -> None:
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + spare, resource.RLIM_INFINITY))


def lift_limit() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))


@case
def listing_devices_starts_no_thread() -> None:
    before = len(thread_facts(""))
    require(device().name and device().max_compute_units and queue(), "the device has no name")
    require(len(thread_facts("")) == before, "a thread was started")


@case
def idle_threads_sleep_and_take_no_signals() -> None:
    run(SPIN, 4096, 16, numbers(4096), u32(1000))
    eventually(lambda: thread_facts("weft-"), "there is no worker")
    eventually(lambda: all(facts["State"].startswith("S") for facts in thread_facts("weft-")), "a thread stays awake")
    for facts in thread_facts("weft-"):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGALRM, signal.SIGCHLD, signal.SIGUSR1:
            require(int(facts["SigBlk"], 16) >> (number - 1) & 1, f"{facts['Name']} takes {number.name}")


@case
def files_may_not_grow() -> None:
    """Under `ulimit -f`, each file that Weft writes is cut short or left out, and the host goes on."""
    def work(limit: int, options: str, **settings: object) -> None:
        configure(log="builds,launches", trace="trace", launch_log="launches", dump="dump", cache_dir=f"cache{limit}",
                  **settings)
        bind(build(STEP))  # pyopencl writes a file for each new list of arguments.
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        try:
            check_step(build(f"{STEP} // {'long ' * 200}", options))
            # Checked, this reads out of bounds and so has a finding to write.
            run(r'kernel void k(global uint *v, uint n) { printf("%2000u\n", v[n]); }', 1, 1, numbers(1),
                u32("check" in settings))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    for limit in 0, 500:
        in_children(lambda: work(limit, "-g"))
        in_children(lambda: work(limit, "", check=1, check_log="findings"))
    left = [path for path in Path().glob("cache*/**/*") if path.is_file() and path.stat().st_size in (0, 500)]
    require(not left, f"half-written files remain: {left}")


@case
def refused_buffer() -> None:
    check_step()
    limit_address_space(64 * MIB)
    expect_code(lambda: cl.Buffer(context(), cl.mem_flags.READ_WRITE, 512 * MIB), *NO_ROOM)
    lift_limit()
    check_step()


@case
def refused_private_memory() -> None:
    """The failure reaches the application, and the same launch works once there is room."""
    configure(specialize="off")
    v = numbers(256)
    kernel = bind(build("""kernel void k(global uint *v) {
        volatile uint table[1 << 19];
        table[v[GID]] = v[GID] + 1;
        SYNC;
        v[GID] = table[v[GID]];
    }"""), buffer := upload(v))
    launch(kernel, 1, 1).wait()
    limit_address_space(100 * MIB)
    expect_code(lambda: (launch(kernel, 256, 256), queue().finish()), *NO_ROOM)
    lift_limit()
    launch(kernel, 256, 256).wait()
    same(download(buffer), v + 1 + (np.arange(256) == 0))


@case
def refused_threads() -> None:
    """There is no room for a stack from the start."""
    configure(cache=0)
    queue()
    limit_address_space(2 * MIB)
    expect_code(check_step, *NO_ROOM)
    lift_limit()
    check_step()


@case
def child_of_fork_goes_on_with_everything() -> None:
    """The parent has work in flight. The child sees its result, and builds and runs more, as does its own child."""
    v = numbers(1 << 14)
    want = run(SPIN, v.size, 16, v, u32(2000))
    buffer = upload(v)
    launch(bind(build(SPIN), buffer, u32(2000)), v.size, 16)

    def child() -> None:
        if error_code(queue().finish) == 0:
            same(download(buffer), want)
        check_step()
        in_children(check_step)
    in_children(child, child)
    same(download(buffer), want)


@case
def command_running_at_fork_fails_in_the_child() -> None:
    held = np.ones(1, u32)
    flag = cl.Buffer(context(), cl.mem_flags.USE_HOST_PTR, hostbuf=held)
    running = launch(bind(build("kernel void k(volatile global uint *held) { while (*held) {} }"), flag), 1, 1)

    def child() -> None:
        expect_code(running.wait, *NO_ROOM)
        check_step()
    in_children(child)
    held[0] = 0
    running.wait()


@long_case
def no_leak_of_any_kind_of_object() -> None:
    parent = upload(numbers(64))
    rgba = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
    whole = device()

    def cycle(_: int) -> None:
        own = cl.Context([whole])
        cl.enqueue_marker(cl.CommandQueue(own))
        cl.UserEvent(own)
        cl.Sampler(own, False, cl.addressing_mode.CLAMP, cl.filter_mode.NEAREST)
        cl.Image(own, cl.mem_flags.READ_WRITE, rgba, shape=(4, 4))
        cl.SVMAllocation(own, 100, 0, cl.svm_mem_flags.READ_WRITE)
        parent.get_sub_region(0, 4)
    check_no_leak(cycle, 20_000, mib=1)


def counting_kernel(large_words: int) -> tuple[cl.Kernel, cl.Buffer, cl.Buffer]:
    """Updates two totals, of which a long launch on `loop` makes copies."""
    configure(executor="loop", threads=1, specialize="off", vectorize=1)
    program = build("kernel void k(global uint *a, global uint *b) { atomic_inc(a); atomic_inc(b + GID % 64); }")
    small, large = upload(np.zeros(1, u32)), upload(np.zeros(large_words, u32))
    run(program, 1 << 22, 64, np.zeros(1, u32), np.zeros(64, u32))
    return bind(program, small, large), small, large


@case
def refused_copy_of_a_total_leaves_it_atomic() -> None:
    kernel, small, large = counting_kernel(4 * MIB)
    limit_address_space(8 * MIB)
    launch(kernel, 1 << 26, 64).wait()
    lift_limit()
    same(download(small), 1 << 26)
    same(download(large)[:64], 1 << 20)


@case
def large_copy_of_a_total_is_given_back() -> None:
    kernel, _small, _large = counting_kernel(4 * MIB)
    before = resident_bytes(os.getpid())
    launch(kernel, 1 << 26, 64).wait()
    eventually(lambda: resident_bytes(os.getpid()) < before + 8 * MIB, "the copy is still there")
