"""A PyOpenCL program that knows nothing of Weft, and twice runs a kernel whose body it is given."""
import sys

CLIENT = '''
import sys
import numpy as np
import pyopencl as cl

context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
source = "kernel void k(global int* a, global int* fixed, local int* shared) {\\n" \\
         "  int i = get_global_id(0), l = get_local_id(0);\\n" + sys.argv[1] + "\\n}"
kernel = cl.Kernel(cl.Program(context, source).build(sys.argv[2:]), "k")
values = np.zeros(192, np.int32)
whole = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
fixed = cl.Buffer(context, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
part = whole.get_sub_region(256, 256)
for launch in range(2):
    kernel(queue, (64,), (32,), part, fixed, cl.LocalMemory(128))
cl.enqueue_copy(queue, values, whole)
print(values[:64].sum(), values[64:128].sum(), values[128:].sum())
'''


def program(body: str, *options: str) -> list[str]:
    return [sys.executable, "-W", "ignore", "-c", CLIENT, body, *options]


def script(text: str) -> list[str]:
    """Another program, which has `run(source, size, group_size, *arguments)` for a kernel named k."""
    return [sys.executable, "-W", "ignore", "-c", """
import numpy as np
import pyopencl as cl
context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
def zeros(count): return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.zeros(count, np.int32))
def run(source, size, group_size, *arguments):
    cl.Program(context, source).build().k(queue, (size,), (group_size,), *arguments).wait()
""" + text]


# It runs until it has had enough of the processor to be sampled, however fast that is.
HOT_PROGRAM = script("""
import time
built = cl.Program(context, '''kernel void clear(global int* out) { out[get_global_id(0)] = 0; }
kernel void chase(global int* out, global const int* next, int steps) {
  int at = get_global_id(0);
  for (int step = 0; step < steps; ++step)
    at = next[at];  // </code><img src=x> & so on
  out[get_global_id(0)] = at;
}''').build()
clear, chase, out, links = built.clear, built.chase, zeros(4096), zeros(4096)
for launch in range(300):
    clear(queue, (64,), None, out)
chase(queue, (4096,), (64,), out, links, np.int32(2000)).wait()
end = time.process_time() + 0.4
while time.process_time() < end:
    chase(queue, (4096,), (64,), out, links, np.int32(2000)).wait()
cl.enqueue_copy(queue, np.empty(4096, np.int32), out)""")
