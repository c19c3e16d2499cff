"""StarPU's own examples, with OpenCL as their only worker. Each checks its own result."""
import os
import sysconfig

from conformance.clients.support import output_of

FOLDER = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/starpu/examples"
VERDICTS = {
    "vector_scal": b"Computation is correct",
    "block": b"TEST PASSED",
    "matvecmult": b"TEST PASSED",
    "variable": b"result is correct",
}

os.environ.update(STARPU_OPENCL_ON_CPUS="1", STARPU_NCPU="0", STARPU_NOPENCL="1")
for example, verdict in VERDICTS.items():
    said = output_of("sh", "-c", '"$0" 2>&1', f"{FOLDER}/{example}")
    assert verdict in said, said
