// Counts the points within a distance of each query. The tree of boxes is in heap order, with LEAF points in a leaf.

#define LEAF 8

kernel void countNear(global int* counts, global const int2* queries, global const int4* boxes,
                      global const int2* points, int firstLeaf, int radius) {
  const int2 query = queries[get_global_id(0)];
  int stack[24];
  int depth = 0;
  int count = 0;
  stack[depth++] = 0;
  while (depth > 0) {
    const int node = stack[--depth];
    const int4 box = boxes[node];
    const int2 gap = max(max(box.xy - query, query - box.zw), 0);
    if (gap.x * gap.x + gap.y * gap.y > radius * radius) {
      continue;
    }
    if (node < firstLeaf) {
      stack[depth++] = 2 * node + 2;
      stack[depth++] = 2 * node + 1;
      continue;
    }
    for (int i = (node - firstLeaf) * LEAF; i < (node - firstLeaf + 1) * LEAF; ++i) {
      const int2 step = points[i] - query;
      count += step.x * step.x + step.y * step.y <= radius * radius;
    }
  }
  counts[get_global_id(0)] = count;
}
