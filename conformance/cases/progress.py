"""Groups that wait for earlier groups of their launch, as those of a single-pass scan do."""
import functools

import numpy as np
import pyopencl as cl

from .isolation import case
from .kit import bind, build, configure, context, download, eventually, gate, in_children, launch, same, u32, upload

CHAIN = """kernel void k(volatile global uint *ranks) {
    size_t group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
    if (get_local_id(0) || get_local_id(1)) return;
    uint before = 0;
    while (group > 0 && before == 0) before = ranks[group - 1];
    atomic_xchg(&ranks[group], before + 1);
}"""


@case
def chains_on_several_queues() -> None:
    """Beyond the spec: there are as many launches as workers, and the host waits for the last first."""
    def check(workers: int) -> None:
        configure(threads=workers)
        program, queues = build(CHAIN), [cl.CommandQueue(context()) for _ in range(workers)]
        for groups in 2, workers + 1, 50, 300:
            buffers = [upload(np.zeros(groups, u32)) for _ in queues]
            with gate() as start:
                events = [launch(bind(program, buffer), groups * 2, 2, on, wait_for=[start])
                          for buffer, on in zip(buffers, queues)]
            for event, buffer in reversed(list(zip(events, buffers))):
                event.wait()
                same(download(buffer), np.arange(groups) + 1)
    for workers in 2, 3:
        in_children(functools.partial(check, workers))


@case
def chain_beside_a_kernel_that_stays() -> None:
    """Beyond the spec: another launch keeps one of two workers until the chains have ended."""
    configure(threads=2)
    program, flags = build(CHAIN), np.zeros(2, u32)
    shared = cl.Buffer(context(), cl.mem_flags.USE_HOST_PTR, hostbuf=flags)
    staying = launch(bind(build("kernel void k(volatile global uint *v) { v[0] = 1; while (!v[1]); }"), shared),
                     1, 1, cl.CommandQueue(context()))
    eventually(lambda: flags[0], "the first kernel never began")
    for groups in 2, 3, 1000, 2, 3, 1000:
        ranks = upload(np.zeros(groups, u32))
        launch(bind(program, ranks), groups * 2, 2).wait()
        same(download(ranks), np.arange(groups) + 1)
    flags[1] = 1
    staying.wait()


@case
def chain_known_by_global_ids() -> None:
    """Beyond the spec: nothing tells the groups apart, and a first row waits for the previous group's last."""
    ranks = upload(np.zeros(64, u32))
    kernel = bind(build("""kernel void k(volatile global uint *ranks) {
        uint x = get_global_id(0), y = get_global_id(1), group = y / 32 * 16 + x / 2;
        if (x % 2 == 0 && y % 32 == 0 && group > 0) while (ranks[group - 1] == 0);
        if (x % 2 == 1 && y % 32 == 31) ranks[group] = group + 1;
    }"""), ranks)
    launch(kernel, (32, 128), (2, 32))
    same(download(ranks), np.arange(64) + 1)
