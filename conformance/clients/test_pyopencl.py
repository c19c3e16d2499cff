"""PyOpenCL generates its own kernels for these. Each answer is checked against NumPy's."""
import numpy as np
import pyopencl as cl
import pytest
from pyopencl import algorithm, array, clmath, clrandom, scan

SIZES = [1, 1000, 70_001]


@pytest.fixture(scope="module")
def queue():
    platform = cl.get_platforms()[0]
    return cl.CommandQueue(cl.Context(platform.get_devices()[:1]))


def integers(size):
    return np.random.default_rng(size).integers(0, 1000, size, dtype=np.int32)


@pytest.mark.parametrize("size", SIZES)
def test_arrays(queue, size):
    host = integers(size).astype(np.float64)
    values = array.to_device(queue, host)
    np.testing.assert_allclose((clmath.sqrt(values) * 2 + values).get(), np.sqrt(host) * 2 + host, rtol=1e-15)


@pytest.mark.parametrize("size", SIZES)
def test_reductions(queue, size):
    host = integers(size)
    values = array.to_device(queue, host)
    assert array.sum(values).get() == host.sum()
    assert array.max(values).get() == host.max()


def test_scan(queue):
    add_up = scan.InclusiveScanKernel(queue.context, np.int32, "a + b", neutral="0")
    for size in SIZES:
        np.testing.assert_array_equal(add_up(array.to_device(queue, integers(size))).get(), integers(size).cumsum())


def test_sort(queue):
    sort = algorithm.RadixSort(queue.context, "int *keys", key_expr="keys[i]", sort_arg_names=["keys"])
    (keys,), _ = sort(array.to_device(queue, integers(5000)), key_bits=10)
    np.testing.assert_array_equal(keys.get(), np.sort(integers(5000)))


def test_random_numbers_are_uniform(queue):
    values = clrandom.PhiloxGenerator(queue.context, seed=1).uniform(queue, 100_000, np.float32).get()
    counts, _ = np.histogram(values, bins=10, range=(0, 1))
    assert counts.sum() == values.size and abs(counts - 10_000).max() < 500


def test_shared_virtual_memory(queue):
    values = cl.fsvm_empty(queue.context, 1000, np.int32)
    values[:] = integers(1000)
    program = cl.Program(queue.context, "kernel void twice(global int *v) { v[get_global_id(0)] *= 2; }").build()
    program.twice(queue, values.shape, None, cl.SVM(values)).wait()
    np.testing.assert_array_equal(values, 2 * integers(1000))
