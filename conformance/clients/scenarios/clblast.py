"""CLBlast's matrix product, matrix-vector product and dot product, against NumPy."""
import ctypes
from ctypes import c_float, c_size_t, c_void_p

import numpy as np
import pyopencl as cl
from pyopencl import array

from conformance.clients.support import expect_close

ROW_MAJOR, AS_IS, TRANSPOSED = 101, 111, 112
library = ctypes.CDLL("libclblast.so.1")
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
random = np.random.default_rng(1)


def call(name: str, *arguments: object) -> None:
    status = getattr(library, name)(*arguments, ctypes.byref(c_void_p(queue.int_ptr)), None)
    assert status == 0, f"{name} returned {status}"


def operand(data: array.Array) -> tuple[c_void_p, c_size_t, c_size_t]:
    """The buffer, an offset, and the step from one row or element to the next."""
    return c_void_p(data.data.int_ptr), c_size_t(0), c_size_t(data.strides[0] // data.dtype.itemsize)


def filled(*shape: int) -> array.Array:
    return array.to_device(queue, random.uniform(-1, 1, shape).astype(np.float32))


# Small and large products take different kernels.
for m, n, k in [(33, 47, 65), (1000, 1030, 990)]:
    a, b, c = filled(m, k), filled(n, k), filled(m, n)
    expected = 2 * a.get().astype(np.float64) @ b.get().T + 3 * c.get()
    call("CLBlastSgemm", ROW_MAJOR, AS_IS, TRANSPOSED, *map(c_size_t, (m, n, k)), c_float(2), *operand(a), *operand(b),
         c_float(3), *operand(c))
    expect_close(f"SGEMM of {m} x {n} x {k}", c.get(), expected, 1e-3)

x, y = filled(k), filled(m)
call("CLBlastSgemv", ROW_MAJOR, AS_IS, c_size_t(m), c_size_t(k), c_float(1), *operand(a), *operand(x), c_float(0),
     *operand(y))
expect_close("SGEMV", y.get(), a.get() @ x.get(), 2e-4)

dot = filled(1)
call("CLBlastSdot", c_size_t(k), *operand(dot)[:2], *operand(x), *operand(x))
expect_close("SDOT", dot.get(), np.array([x.get() @ x.get()]), 1e-3)
