// A kernel with a dial for arithmetic and one for barriers. Between bouts of hashing, each work-item takes in its
// neighbour's value through local memory, which costs two barriers.

uint churn(uint value, int steps) {
  for (int step = 0; step < steps; ++step) {
    value = (value ^ value >> 15) * 0x2c1b3c6du + 1;
  }
  return value;
}

kernel void churnAndSwap(global uint* results, global const uint* seeds, local uint* shared, int swaps, int steps) {
  const int lid = get_local_id(0);
  const int neighbour = lid + 1 < get_local_size(0) ? lid + 1 : 0;
  const int stepsPerBout = steps / (swaps + 1);
  uint value = seeds[get_global_id(0)];
  for (int swap = 0; swap < swaps; ++swap) {
    value = churn(value, stepsPerBout);
    shared[lid] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value += shared[neighbour];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  results[get_global_id(0)] = churn(value, steps - swaps * stepsPerBout);
}
