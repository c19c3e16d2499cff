"""Variants that know an argument's contents, and the trials of other schedules on a hot kernel."""
import functools
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyopencl as cl

from .isolation import case
from .kit import (bind, build, configure, context, download, eventually, gate, in_children, launch, logged, queue,
                  require, run, same, u32, upload)

ITEMS = 1 << 14
# Each launch adds `step[0]` to every word, the slow way.
COUNT = """kernel void k(global uint *v, %s step) {
  uint x = GID;
  for (int i = 0; i < 200; ++i) x = x * x + i;
  v[GID] += %s + (x == 1 && v[GID] == ~0u);
}"""


def run_until(text: str, kernel: cl.Kernel) -> int:
    """Returns the number of launches that it took for `text` to be logged."""
    launches = 0

    def launch_more() -> list[str]:
        nonlocal launches
        for _ in range(50):
            launch(kernel, ITEMS, 64)
        launches += 50
        queue().finish()
        return logged(text)
    eventually(launch_more, f"it never said {text}")
    return launches


@case
def contents_are_never_stale() -> None:
    def by_map(value: int) -> None:
        mapped, _ = cl.enqueue_map_buffer(queue(), step, cl.map_flags.WRITE, 0, (4,), u32)
        mapped[0] = value
        mapped.base.release()

    configure(log="builds")
    step, values = upload(np.full(4, 3, u32)), upload(np.zeros(ITEMS, u32))
    kernel = bind(build(COUNT % ("constant uint *", "step[0]")), values, step)
    total = 3 * run_until(":known", kernel)
    part = step.get_sub_region(0, 4)
    setter = build("kernel void k(global uint *v, uint n) { v[0] = n; }")
    writers: list[Callable[[int], object]] = [
        lambda value: cl.enqueue_copy(queue(), step, np.full(4, value, u32)),
        lambda value: cl.enqueue_copy(queue(), step, upload(np.full(4, value, u32))),
        lambda value: launch(bind(setter, part, u32(value)), 1),
        by_map]
    for write in writers:
        for value in 3, 1000:
            write(value)
            launch(kernel, ITEMS, 64)
            total += value
    cl.enqueue_copy(queue(), step, np.full(4, 3, u32))
    with gate() as start:  # The contents change after the launch is enqueued.
        cl.enqueue_fill_buffer(queue(), step, u32(1000), 0, 4, wait_for=[start])
        launch(kernel, ITEMS, 64)
    same(download(values), total + 1000)


@case
def contents_of_host_memory_are_not_assumed() -> None:
    """The kernel writes them through a pointer that it is handed as a number."""
    configure(specialize="eager")
    host = np.zeros(4, u32)
    table = cl.Buffer(context(), cl.mem_flags.USE_HOST_PTR, hostbuf=host)
    source = """kernel void k(global uint *v, global const uint *table, ulong address) {
      *(global uint *)address = 5;
      v[0] = table[0];
    }"""
    same(run(source, 1, None, np.zeros(1, u32), table, np.uint64(host.ctypes.data)), 5)


@case
def contents_stay_off_the_disk() -> None:
    secret = np.frombuffer(b"a key of 32 bytes, kept in core!", u32)
    configure(log="builds", cache=1, cache_dir="cache", tune=0)
    values = upload(np.zeros(ITEMS, u32))
    kernel = bind(build("typedef struct { uint words[8]; } Key;" + COUNT % ("Key", "step.words[GID % 8]")), values)
    kernel.set_arg(1, secret.tobytes())
    launches = run_until(":known", kernel)
    launch(kernel, ITEMS, 64)
    same(download(values), np.tile(secret, ITEMS // 8) * u32(launches + 1))
    entries = [path.read_bytes() for path in Path("cache").rglob("*") if path.is_file()]
    require(entries and not any(secret.tobytes() in entry for entry in entries), "the cache is empty, or has the key")


@case
def trials_run_each_work_item_once_and_are_remembered() -> None:
    def tune_until(text: str) -> None:
        configure(log="builds", cache=1, cache_dir="cache")
        values = upload(np.zeros(ITEMS, u32))
        launches = run_until(text, bind(build(COUNT % ("uint", "step")), values, u32(1)))
        same(download(values), launches)
    in_children(functools.partial(tune_until, "with region.bundle=1x1x1"))
    in_children(functools.partial(tune_until, "region.guesses=none for k"))
    trials = [line for line in logged(" for k") if "estimate" not in line]
    require(len(trials) == len(set(trials)) >= 3, f"the trials were {trials}")
