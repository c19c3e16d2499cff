"""Events and queues, very large ranges, and leaks."""
import functools
import threading

import numpy as np
import pyopencl as cl

from .isolation import case, long_case
from .kit import (STEP, bind, build, call, check_no_leak, context, download, gate, in_threads, launch, launch_unlocked,
                  numbers, on_complete, queue, require, run, same, stepped, u32, u64, upload)


@case
def callback_unblocks_next_command() -> None:
    """Each command waits for a user event that the previous command's callback completes."""
    v = numbers(16)
    buffer = upload(v)
    kernel = bind(build(STEP), buffer, u32(1))
    gates = [cl.UserEvent(context()) for _ in range(51)]
    events = [launch(kernel, 16, wait_for=[before]) for before in gates[:-1]]
    for event, after in zip(events, gates[1:]):
        on_complete(event, functools.partial(call, "clSetUserEventStatus", after))
    queue().flush()
    call("clSetUserEventStatus", gates[0], 0)
    gates[-1].wait()
    same(download(buffer), stepped(v, [1] * 50))


@case
def callback_on_failed_event() -> None:
    """A CL_COMPLETE callback also runs when the event ends in an error, and is told so."""
    event, called, statuses = cl.UserEvent(context()), threading.Event(), []

    def note(status: int) -> None:
        statuses.append(status)
        called.set()
    on_complete(event, note)
    call("clSetUserEventStatus", event, -77)
    require(called.wait(10), "the callback never ran")
    require(len(statuses) == 1 and statuses[0] < 0, f"the callback was given {statuses}")


@case
def objects_released_while_queued() -> None:
    """A waiting command keeps its program, kernel, buffers and argument values."""
    v = numbers(1 << 16)
    out, source = upload(v), upload(v)
    with gate() as start:
        kernel = bind(build("kernel void k(global uint *a, global uint *b, uint n) { a[GID] += b[GID] * n; }"),
                      out, source, u32(4))
        launch(kernel, v.size, wait_for=[start])
        kernel.set_arg(2, u32(99))
        del kernel, source
        reused = upload(np.zeros_like(v))
    same(download(out), v * 5)
    same(download(reused), 0)


@long_case
def queue_of_100k_commands() -> None:
    """All are queued before the first may start."""
    v = numbers(1)
    buffer = upload(v)
    kernel = bind(build(STEP), buffer, u32(0))
    with gate() as start:
        cl.enqueue_barrier(queue(), wait_for=[start])
        for n in range(100_000):
            kernel.set_arg(1, u32(n))
            launch(kernel, 1, 1)
    same(download(buffer), stepped(v, range(100_000)))


@long_case
def event_chain_across_queues() -> None:
    """30,000 commands, each waiting for the one before it on another queue."""
    v = numbers(1)
    buffer = upload(v)
    kernel, queues = bind(build(STEP), buffer, u32(5)), [cl.CommandQueue(context()) for _ in range(3)]
    with gate() as last:
        for i in range(30_000):
            on = queues[i % 3]
            last = cl.enqueue_marker(on, wait_for=[last]) if i % 100 else launch(kernel, 1, 1, on, wait_for=[last])
        for on in queues:
            on.flush()
    last.wait()
    same(download(buffer), stepped(v, [5] * 300))


@long_case
def threads_share_one_context() -> None:
    """Sixteen host threads share a program; half also share a queue."""
    program, common, v = build(STEP), queue(), numbers(16, 4)
    kernels = [bind(program) for _ in v]

    def work(index: int) -> None:
        on = common if index % 2 else cl.CommandQueue(context())
        for _ in range(20):
            buffer = upload(v[index])
            kernels[index].set_args(buffer, u32(index))
            for _ in range(10):
                launch_unlocked(kernels[index], 4, on)
            on.finish()
            same(download(buffer), stepped(v[index], [index] * 10))
    in_threads(16, work)


@case
def range_offset_beyond_32_bits() -> None:
    start = 2**32 - 40
    got = run("kernel void k(global ulong *out) { out[GID - get_global_offset(0)] = GID; }",
              128, 32, np.zeros(128, u64), global_work_offset=(start,))
    same(got, start + np.arange(128))


@long_case
def range_of_more_than_4_billion() -> None:
    size = 2**32 + 512
    got = run("""kernel void k(global ulong *out) {
        if (GID % (1 << 30) == 300) out[GID >> 30] = GID + get_num_groups(0);
    }""", size, 256, np.zeros(5, u64))
    same(got, np.arange(5) * 2**30 + 300 + size // 256)


@long_case
def no_leak_of_buffers_kernels_or_events() -> None:
    program, v = build(STEP), numbers(4096)
    buffer = upload(v)
    kernel = bind(program, buffer, u32(1))

    def cycle(_: int) -> None:
        run(program, 4, 4, v, u32(1))
        cl.wait_for_events([launch(kernel, 4, 4) for _ in range(30)])
    check_no_leak(cycle, 1000, mib=3)
    same(download(buffer)[:4], stepped(v[:4], [1] * 60_000))


@long_case
def no_leak_of_programs() -> None:
    """Each program is different, and is released before its kernel."""
    def cycle(index: int) -> None:
        buffer = upload(numbers(4))
        launch(bind(build(f"kernel void k(global uint *v) {{ v[GID] = {index}; }}"), buffer), 4)
        same(download(buffer), index)
    check_no_leak(cycle, 40, mib=10)
