// One pass of a stable radix sort, on four bits. Each group counts the digits of its tile, one group scans all the
// counts, and each group sorts its tile in local memory, one bit at a time, and scatters it.

#define GROUP 128
#define TILE (4 * GROUP)
#define DIGITS 16

// The exclusive scan of one value per work-item. The last element of `scratch` is left holding the total.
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

// `counts` is ordered by digit, then by tile.
kernel void countDigits(global uint* counts, global const uint* keys, int shift) {
  local uint own[DIGITS];
  const int lid = get_local_id(0);
  if (lid < DIGITS) {
    own[lid] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = lid; i < TILE; i += GROUP) {
    atomic_inc(&own[(keys[get_group_id(0) * TILE + i] >> shift) % DIGITS]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid < DIGITS) {
    counts[lid * get_num_groups(0) + get_group_id(0)] = own[lid];
  }
}

kernel void scanCounts(global uint* counts, int count) {
  local uint scratch[2 * GROUP];
  uint offset = 0;
  for (int start = 0; start < count; start += GROUP) {
    const int i = start + get_local_id(0);
    const uint before = scanGroup(i < count ? counts[i] : 0, scratch);
    if (i < count) {
      counts[i] = offset + before;
    }
    offset += scratch[2 * GROUP - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

kernel void scatterKeys(global uint* sorted, global const uint4* keys, global const uint* offsets, int shift) {
  local uint tile[TILE];
  local uint scratch[2 * GROUP];
  local uint digitStarts[DIGITS];
  const int lid = get_local_id(0);

  uint4 four = keys[get_global_id(0)];
  for (int bit = shift; bit < shift + 4; ++bit) {
    const uint4 zero = (~four >> bit) & 1;
    const uint before = scanGroup(zero.x + zero.y + zero.z + zero.w, scratch);
    const uint4 zerosBefore = before + (uint4)(0, zero.x, zero.x + zero.y, zero.x + zero.y + zero.z);
    const uint4 onesBefore = 4 * lid + (uint4)(0, 1, 2, 3) - zerosBefore;
    const uint4 rank = select(scratch[2 * GROUP - 1] + onesBefore, zerosBefore, zero == 1);
    tile[rank.x] = four.x;
    tile[rank.y] = four.y;
    tile[rank.z] = four.z;
    tile[rank.w] = four.w;
    barrier(CLK_LOCAL_MEM_FENCE);
    four = vload4(lid, tile);
  }

  for (int i = lid; i < TILE; i += GROUP) {
    const uint digit = (tile[i] >> shift) % DIGITS;
    if (i == 0 || digit != (tile[i - 1] >> shift) % DIGITS) {
      digitStarts[digit] = i;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = lid; i < TILE; i += GROUP) {
    const uint digit = (tile[i] >> shift) % DIGITS;
    sorted[offsets[digit * get_num_groups(0) + get_group_id(0)] + i - digitStarts[digit]] = tile[i];
  }
}
