// A histogram of bytes. Each group counts in local memory with atomics, then adds its counts to the global ones.

#define BINS 256

kernel void histogram(global uint* counts, global const uchar* values, int count) {
  local uint own[BINS];
  for (int bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
    own[bin] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
    atomic_inc(&own[values[i]]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) {
    atomic_add(&counts[bin], own[bin]);
  }
}
