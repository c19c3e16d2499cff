// Copies a tensor into another order of its axes, as an array library's general kernel does.

kernel void permute(global float* to, global const float* from, constant int* sizes, constant int* strides, int rank,
                    int count) {
  for (long i = get_global_id(0); i < count; i += get_global_size(0)) {
    long rest = i;
    long offset = 0;
    for (int axis = rank - 1; axis >= 0; --axis) {
      offset += rest % sizes[axis] * strides[axis];
      rest /= sizes[axis];
    }
    to[i] = from[offset];
  }
}
