// A sum. A fixed grid strides over the input, then each group folds its partial sums in a tree.

kernel void reduce(global float* sums, global const float* values, local float* partial, uint count) {
  const uint lid = get_local_id(0);
  float sum = 0.0f;
  for (uint i = get_global_id(0); i < count; i += get_global_size(0)) {
    sum += values[i];
  }
  partial[lid] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint distance = get_local_size(0) / 2; distance > 0; distance /= 2) {
    if (lid < distance) {
      partial[lid] += partial[lid + distance];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lid == 0) {
    sums[get_group_id(0)] = partial[0];
  }
}
