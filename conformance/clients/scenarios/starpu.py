"""StarPU's own examples, with OpenCL as their only worker. Each checks its own result."""
import os
import sysconfig

from conformance.clients.support import output_of

os.environ.update(STARPU_OPENCL_ON_CPUS="1", STARPU_NCPU="0", STARPU_NOPENCL="1")
for example in ["vector_scal", "block", "matvecmult", "incrementer", "variable"]:
    output_of(f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/starpu/examples/{example}")
