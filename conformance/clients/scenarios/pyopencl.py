"""PyOpenCL's arrays, reductions, scans, sort, random numbers and shared virtual memory, against NumPy."""
import numpy as np
import pyopencl as cl
from pyopencl import algorithm, array, clmath, clrandom, scan

from conformance.clients.support import expect_close

COUNT = 100_003
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
random = np.random.default_rng(1)

reals = random.uniform(0.1, 3, COUNT)
on_device = array.to_device(queue, reals)
expect_close("arithmetic", (2 * clmath.sin(on_device) + on_device ** 2).get(), 2 * np.sin(reals) + reals ** 2, 1e-13)
expect_close("dot product", array.dot(on_device, on_device).get(), np.array(reals @ reals), 1e-7)

keys = random.integers(0, 1 << 12, COUNT, np.int32)
sums = array.to_device(queue, keys)
expect_close("maximum", array.max(sums).get(), np.array(keys.max()))
scan.InclusiveScanKernel(queue.context, np.int32, "a + b", neutral="0")(sums)
expect_close("scan", sums.get(), keys.cumsum())

sort = algorithm.RadixSort(queue.context, "int* keys", key_expr="keys[i]", sort_arg_names=["keys"])
[ordered], _ = sort(array.to_device(queue, keys), key_bits=12)
expect_close("sort", ordered.get(), np.sort(keys))

# Sorted uniform samples lie along a straight line.
samples = clrandom.PhiloxGenerator(queue.context, seed=1).uniform(queue, COUNT, np.float32)
expect_close("random numbers", np.sort(samples.get()), np.linspace(0, 1, COUNT), 0.01)

shared = cl.SVM(cl.csvm_empty(queue.context, COUNT, np.int32))
with shared.map_rw(queue) as mapped:
    mapped[:] = keys
program = cl.Program(queue.context, "kernel void negate(global int* x) { x[get_global_id(0)] *= -1; }").build()
program.negate(queue, (COUNT,), None, shared)
with shared.map_ro(queue) as mapped:
    expect_close("shared virtual memory", mapped, -keys)
