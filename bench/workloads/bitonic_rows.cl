// Sorts each row of twice the group's size.

kernel void sortRows(global int* rows, local int* keys) {
  const int lid = get_local_id(0);
  const int size = get_local_size(0);
  global int* row = rows + 2 * size * get_group_id(0);
  keys[lid] = row[lid];
  keys[size + lid] = row[size + lid];
  for (int run = 1; run <= size; run *= 2) {
    for (int span = run; span > 0; span /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      const int low = 2 * lid - (lid & (span - 1));
      const int a = keys[low];
      const int b = keys[low + span];
      if ((a > b) == ((lid & run) == 0)) {
        keys[low] = b;
        keys[low + span] = a;
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  row[lid] = keys[lid];
  row[size + lid] = keys[size + lid];
}
