"""Runs generated kernels on the first OpenCL platform, and compares each with its own evaluation, bit for bit.

The `WEFT_*` settings of the environment choose the executor, bundle, variant and instruction set under test.
"""
import argparse
import faulthandler
import os
import sys
import warnings

import numpy as np
import pyopencl as cl

from .kernels import Case, generate
from .machine import make_buffers, make_table
from .shrink import shrink

SECONDS_PER_CASE = 120


def find_mismatch(case: Case, queue: cl.CommandQueue) -> str:
    """Describes the first wrong value, or is empty."""
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    arrays = {"table": make_table(), **make_buffers(case.launch)}
    buffers = {name: cl.Buffer(queue.context, flags, hostbuf=array) for name, array in arrays.items()}
    if case.launch.is_aliased:
        buffers["again"] = buffers["planes"]
    arguments = [*buffers.values(), *map(np.uint32, case.launch.scalars)]
    arguments += [cl.LocalMemory(4 * case.launch.group_items)] * case.uses_local_memory
    faulthandler.dump_traceback_later(SECONDS_PER_CASE, exit=True)
    try:
        kernel = cl.Kernel(cl.Program(queue.context, case.source()).build("-cl-std=CL3.0 -w"), "k")
        for index, argument in enumerate(arguments):
            kernel.set_arg(index, argument)
        cl.enqueue_nd_range_kernel(queue, kernel, case.launch.size, case.launch.group, case.launch.offset).wait()
    except cl.Error as error:
        return " ".join(str(error).split())
    for name, expected in case.expected().items():
        cl.enqueue_copy(queue, arrays[name], buffers[name])
        if (wrong := np.flatnonzero(arrays[name] != expected)).size:
            return f"{name}[{wrong[0]}] is {arrays[name][wrong[0]]}, not {expected[wrong[0]]}; {wrong.size} are wrong"
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m conformance.generator", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="how many kernels to run")
    parser.add_argument("--show", action="store_true", help="print each kernel before it runs")
    parser.add_argument("--no-shrink", action="store_true", help="only name the seeds that fail")
    options = parser.parse_args()
    os.environ["PYOPENCL_NO_CACHE"] = "1"
    warnings.simplefilter("ignore")
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)

    failed = 0
    for seed in range(options.first, options.first + options.count):
        case = generate(seed)
        if options.show:
            print(f"// seed {seed}: {case.launch}\n{case.source()}", flush=True)
        if mismatch := find_mismatch(case, queue):
            failed += 1
            print(f"seed {seed}: {mismatch}", flush=True)
        if mismatch and not options.no_shrink:
            case = shrink(case, lambda smaller: bool(find_mismatch(smaller, queue)))
            print(f"// {find_mismatch(case, queue)}\n// {case.launch}\n{case.source()}", flush=True)
    print(f"{options.count - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
