"""Buffers that kernels only update atomically, of which each worker may have a copy."""
import numpy as np
import pyopencl as cl

from .isolation import case
from .kit import bind, build, context, download, launch, numbers, same, u32, upload

ITEMS = 1 << 16
OPERATIONS: dict[str, np.ufunc] = {"add": np.add, "sub": np.subtract, "min": np.minimum, "max": np.maximum,
                                   "and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}
TYPES = {"int": np.int32, "uint": np.uint32, "long": np.int64, "ulong": np.uint64}


@case
def every_operation_reaches_the_buffer_once() -> None:
    places = numbers(ITEMS, below=20000) % u32(3000) * (numbers(ITEMS) < 10)
    for name, dtype in TYPES.items():
        values = numbers(2 * ITEMS, below=1 << 32).view(dtype)[:ITEMS]
        program = build("".join(f"""kernel void k_{operation}(global {name} *totals, global const uint *places,
            global const {name} *values) {{ atom_{operation}(totals + places[GID], values[GID]); }}"""
                                for operation in OPERATIONS))
        for operation, function in OPERATIONS.items():
            want = values[-3001:].copy()
            arguments = upload(want), upload(places), upload(values)
            for _ in range(3):
                launch(bind(program, *arguments, name=f"k_{operation}"), ITEMS, 64)
                function.at(want, places, values)
            same(download(arguments[0], dtype), want)


@case
def launches_on_two_queues_share_a_total() -> None:
    total = upload(np.zeros(64, u32))
    kernel = bind(build("kernel void k(global uint *total) { atomic_inc(total + GID % 64); }"), total)
    queues = [cl.CommandQueue(context()) for _ in range(2)]
    cl.wait_for_events([launch(kernel, ITEMS, 64, on=queues[turn % 2]) for turn in range(40)])
    same(download(total), 40 * ITEMS // 64)


@case
def total_that_another_argument_reads_is_not_copied() -> None:
    program = build("""kernel void k(global uint *seen, global uint *total, volatile global uint *same) {
        atomic_inc(total);
        seen[GID] = *same > 0;
    }""")
    seen, total = upload(np.zeros(ITEMS, u32)), upload(np.zeros(1, u32))
    launch(bind(program, seen, total, total), ITEMS, 64)
    same(download(seen), 1)
