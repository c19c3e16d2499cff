// The Coulomb potential on a lattice, smoothly cut off. Atoms are sorted into bins as wide as the cutoff. A group
// covers the lattice points of one bin, and stages that bin and its 26 neighbours in turn.

#define BIN_SIDE 8  // In lattice points, which is also the unit of length.
#define BIN_CAPACITY 32
#define POINTS_PER_ITEM 4

// An atom is its position and, in `w`, its charge. No charge ends a bin, and a layer of empty bins surrounds the rest.
kernel void coulomb(global float* potential, global const float4* bins, int binsPerSide) {
  local float4 atoms[BIN_CAPACITY];
  const int lid = (get_local_id(2) * BIN_SIDE + get_local_id(1)) * BIN_SIDE + get_local_id(0);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const int firstZ = get_global_id(2) * POINTS_PER_ITEM;
  const int padded = binsPerSide + 2;
  const float cutoffSquared = BIN_SIDE * BIN_SIDE;

  float energy[POINTS_PER_ITEM] = {0.0f};
  for (int neighbour = 0; neighbour < 27; ++neighbour) {
    const int binX = get_group_id(0) + neighbour % 3;
    const int binY = get_group_id(1) + neighbour / 3 % 3;
    const int binZ = get_group_id(2) + neighbour / 9;
    if (lid < BIN_CAPACITY) {
      atoms[lid] = bins[((binZ * padded + binY) * padded + binX) * BIN_CAPACITY + lid];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < BIN_CAPACITY; ++i) {
      const float4 atom = atoms[i];
      if (atom.w == 0.0f) {
        break;
      }
      const float planar = (atom.x - x) * (atom.x - x) + (atom.y - y) * (atom.y - y);
      for (int point = 0; point < POINTS_PER_ITEM; ++point) {
        const float dz = atom.z - (firstZ + point);
        const float squared = planar + dz * dz;
        if (squared < cutoffSquared) {
          const float fade = 1.0f - squared / cutoffSquared;
          energy[point] += atom.w * rsqrt(squared) * fade * fade;
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  const int side = binsPerSide * BIN_SIDE;
  for (int point = 0; point < POINTS_PER_ITEM; ++point) {
    potential[((firstZ + point) * side + y) * side + x] = energy[point];
  }
}
