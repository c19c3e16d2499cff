// The cheapest path down a grid, moving at most one column per row. A group advances several rows in local memory;
// its valid columns shrink by one on each side per row, so groups overlap.

kernel void pathfinder(global int* result, global const int* costs, global const int* wall, local int* current,
                       local int* next, int columns, int firstRow, int rows) {
  const int lid = get_local_id(0);
  const int size = get_local_size(0);
  const int x = get_group_id(0) * (size - 2 * rows) - rows + lid;
  const bool onGrid = x >= 0 && x < columns;
  const int west = x > 0 ? lid - 1 : lid;
  const int east = x < columns - 1 ? lid + 1 : lid;

  if (onGrid) {
    current[lid] = costs[x];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  bool computed = false;
  for (int row = 0; row < rows; ++row) {
    computed = false;
    if (onGrid && lid > row && lid < size - 1 - row) {
      computed = true;
      next[lid] = min(min(current[west], current[lid]), current[east]) + wall[(firstRow + row) * columns + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (row == rows - 1) {
      break;
    }
    if (computed) {
      current[lid] = next[lid];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (computed) {
    result[x] = next[lid];
  }
}
