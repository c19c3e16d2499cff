// An inclusive prefix sum in three launches: each group sums its share, one group scans those sums, and each group
// scans its share from its offset, four elements per work-item at a time.

#define GROUP 256

// The exclusive scan of one value per work-item. The lower half of `scratch` stays zero, which saves a test per step.
uint scanGroup(uint value, local uint* scratch) {
  const int i = get_local_id(0) + GROUP;
  scratch[i - GROUP] = 0;
  scratch[i] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = 1; distance < GROUP; distance *= 2) {
    const uint before = scratch[i - distance];
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[i] += before;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return scratch[i] - value;
}

kernel void sumShares(global uint* sums, global const uint* values, int share) {
  local uint partial[GROUP];
  const int lid = get_local_id(0);
  const int start = get_group_id(0) * share;
  uint sum = 0;
  for (int i = start + lid; i < start + share; i += GROUP) {
    sum += values[i];
  }
  partial[lid] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = GROUP / 2; distance > 0; distance /= 2) {
    if (lid < distance) {
      partial[lid] += partial[lid + distance];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lid == 0) {
    sums[get_group_id(0)] = partial[0];
  }
}

kernel void scanSums(global uint* sums, int count) {
  local uint scratch[2 * GROUP];
  const int lid = get_local_id(0);
  const uint offset = scanGroup(lid < count ? sums[lid] : 0, scratch);
  if (lid < count) {
    sums[lid] = offset;
  }
}

kernel void scanShares(global uint4* scanned, global const uint4* values, global const uint* offsets, int share) {
  local uint scratch[2 * GROUP];
  local uint carried;
  const int lid = get_local_id(0);
  const int start = get_group_id(0) * (share / 4);
  uint offset = offsets[get_group_id(0)];
  for (int window = start; window < start + share / 4; window += GROUP) {
    uint4 four = values[window + lid];
    four.y += four.x;
    four.z += four.y;
    four.w += four.z;
    four += offset + scanGroup(four.w, scratch);
    scanned[window + lid] = four;
    if (lid == GROUP - 1) {
      carried = four.w;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    offset = carried;
  }
}
