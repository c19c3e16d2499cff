"""The modules that Clang makes of HIP kernels, which are what chipStar hands to a driver."""
import subprocess

import numpy as np

from conformance.cases.kit import built
from conformance.spirv.kit import launch, load, tool

# chipStar's headers rest on OpenCL's built-ins in the same way.
PRELUDE = """
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define KERNEL extern "C" __attribute__((global)) void k
__device__ unsigned long get_global_id(unsigned);
__device__ unsigned long get_local_id(unsigned);
__device__ void barrier(unsigned);
__device__ int intel_sub_group_shuffle_xor(int, unsigned);
"""

EXTENSIONS = "+SPV_INTEL_function_pointers,+SPV_INTEL_subgroups,+SPV_EXT_shader_atomic_float_add"


def run_hip(source, *arguments):
    ir = tool(["clang-22", "-x", "hip", "--offload=spirv64", "-nogpuinc", "-nogpulib", "--cuda-device-only", "-O2",
               "-emit-llvm", "-S", "-w", "-", "-o", "-"], PRELUDE + source)
    module = subprocess.run(["llc-22", "-O0", "-mtriple=spirv64", f"--spirv-ext={EXTENSIONS}", "-filetype=obj"],
                            input=ir, stdout=subprocess.PIPE, check=True).stdout
    return launch(built(load(module)), 64, 32, *arguments)


def test_a_block_sums_together_in_shared_memory_and_by_shuffles():
    values = np.arange(64, dtype=np.int32) ** 2
    _, total = run_hip("""
        template <int kSize> __device__ int warpSum(int x) {
          for (int distance = kSize / 2; distance > 0; distance /= 2) x += intel_sub_group_shuffle_xor(x, distance);
          return x;
        }
        KERNEL(const int* values, float* total) {
          __shared__ int sums[4];
          sums[get_local_id(0) / 8] = warpSum<8>(values[get_global_id(0)]);
          barrier(1);
          if (get_local_id(0) < 4) __atomic_fetch_add(total, float(sums[get_local_id(0)]), __ATOMIC_RELAXED);
        }""", values, np.zeros(1, np.float32))
    assert total[0] == values.sum()


def test_a_structure_is_an_argument():
    [values] = run_hip("""
        struct Line { int slope; int offset; };
        KERNEL(int* values, Line line) { values[get_global_id(0)] = line.slope * get_global_id(0) + line.offset; }""",
                       np.zeros(64, np.int32), np.int64(5 << 32 | 3))
    assert list(values) == [3 * at + 5 for at in range(64)]


def test_each_thread_calls_its_own_function():
    [values] = run_hip("""
        __device__ int negate(int x) { return -x; }
        __device__ int square(int x) { return x * x; }
        __device__ __attribute__((noinline)) int twice(int (*f)(int), int x) { return f(f(x)); }
        KERNEL(int* values) { int& x = values[get_global_id(0)]; x = twice(x % 3 ? square : negate, x); }""",
                       np.arange(64, dtype=np.int32))
    assert list(values) == [at ** 4 if at % 3 else at for at in range(64)]
