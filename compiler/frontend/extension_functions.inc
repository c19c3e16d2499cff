// OpenCL C: the built-ins that Clang does not declare. Every program starts with this.

#define __WEFT_COLLECTIVE __attribute__((overloadable, convergent))

#ifdef cl_khr_work_group_uniform_arithmetic
#define __WEFT_COMBINE(operation, T)                            \
  T __WEFT_COLLECTIVE work_group_reduce_##operation(T);         \
  T __WEFT_COLLECTIVE work_group_scan_inclusive_##operation(T); \
  T __WEFT_COLLECTIVE work_group_scan_exclusive_##operation(T);
#define __WEFT_COMBINE_INTEGERS(T) \
  __WEFT_COMBINE(mul, T) __WEFT_COMBINE(and, T) __WEFT_COMBINE(or, T) __WEFT_COMBINE(xor, T)

__WEFT_COMBINE_INTEGERS(int)
__WEFT_COMBINE_INTEGERS(unsigned int)
__WEFT_COMBINE_INTEGERS(long)
__WEFT_COMBINE_INTEGERS(unsigned long)
__WEFT_COMBINE(logical_and, int)
__WEFT_COMBINE(logical_or, int)
__WEFT_COMBINE(logical_xor, int)
__WEFT_COMBINE(mul, float)
__WEFT_COMBINE(mul, double)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__WEFT_COMBINE(mul, half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif

#define __WEFT_COPIES(To, From)                                                                                  \
  event_t __WEFT_COLLECTIVE async_work_group_copy_2D2D(To void*, size_t, const From void*, size_t, size_t, size_t, \
                                                       size_t, size_t, size_t, event_t);                           \
  event_t __WEFT_COLLECTIVE async_work_group_copy_3D3D(To void*, size_t, const From void*, size_t, size_t, size_t, \
                                                       size_t, size_t, size_t, size_t, size_t, size_t, event_t);

__WEFT_COPIES(__local, __global)
__WEFT_COPIES(__global, __local)
