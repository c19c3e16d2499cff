"""clFFT's complex transforms in one and two dimensions, against NumPy."""
import ctypes
from ctypes import byref, c_size_t, c_void_p

import numpy as np
import pyopencl as cl
from pyopencl import array

from conformance.clients.support import expect_close

FORWARD = -1
library = ctypes.CDLL("libclFFT.so.2")
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
random = np.random.default_rng(1)


def call(name: str, *arguments: object) -> None:
    status = getattr(library, name)(*arguments)
    assert status == 0, f"{name} returned {status}"


call("clfftSetup", None)
for shape in [(1024,), (3 * 5 * 7 * 8,), (1 << 16,), (64, 96)]:
    signal = (random.uniform(-1, 1, shape) + 1j * random.uniform(-1, 1, shape)).astype(np.complex64)
    data = array.to_device(queue, signal)
    plan = c_size_t()
    call("clfftCreateDefaultPlan", byref(plan), c_void_p(context.int_ptr), len(shape),
         (c_size_t * len(shape))(*reversed(shape)))
    call("clfftEnqueueTransform", plan, FORWARD, 1, byref(c_void_p(queue.int_ptr)), 0, None, None,
         byref(c_void_p(data.data.int_ptr)), None, None)
    expect_close(f"FFT of {shape}", data.get(), np.fft.fftn(signal), 1e-5 * np.sqrt(signal.size))
    call("clfftDestroyPlan", byref(plan))
call("clfftTeardown")
