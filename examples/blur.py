"""Runs the kernel of blur.cl, or of the file given, through PyOpenCL, and compares its results with NumPy's."""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

SIZE = 1 << 14
LAUNCHES = 20

source = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_name("blur.cl")
device = cl.get_platforms()[0].get_devices()[0]
context = cl.Context([device])
queue = cl.CommandQueue(context)
# With the #line, reports name the file itself and not a copy of its text.
blur = cl.Program(context, f'#line 1 "{source}"\n{source.read_text()}').build().blur

values = np.random.default_rng(1).random(SIZE, np.float32)
results = np.empty_like(values)
inputs = cl.Buffer(context, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
outputs = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, results.nbytes)
for _ in range(LAUNCHES):
    blur(queue, (SIZE,), (64,), inputs, outputs, np.int32(SIZE))
cl.enqueue_copy(queue, results, outputs)

if not np.allclose(results, np.convolve(np.pad(values, 1, mode="edge"), np.ones(3) / 3, mode="valid")):
    sys.exit(f"wrong results on {device.platform.name}")
print(f"blurred {SIZE} values on {device.platform.name}")
