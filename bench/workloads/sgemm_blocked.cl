// C = alpha A B + beta C. Each work-item keeps 16 elements of one column of C in registers and streams B past them,
// while the group shares a tile of A.

#define ROWS 16
#define DEPTH 8

kernel void sgemmBlocked(global float* c, global const float* a, global const float* b, float alpha, float beta,
                         int n) {
  local float tileA[DEPTH][ROWS];
  const int lid = get_local_id(0);
  const int column = get_global_id(0);
  const int top = get_group_id(1) * ROWS;

  float sums[ROWS];
  for (int i = 0; i < ROWS; ++i) {
    sums[i] = 0.0f;
  }
  for (int start = 0; start < n; start += DEPTH) {
    tileA[lid % DEPTH][lid / DEPTH] = a[(top + lid / DEPTH) * n + start + lid % DEPTH];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < DEPTH; ++k) {
      const float factor = b[(start + k) * n + column];
      for (int i = 0; i < ROWS; ++i) {
        sums[i] += tileA[k][i] * factor;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < ROWS; ++i) {
    const int element = (top + i) * n + column;
    c[element] = alpha * sums[i] + beta * c[element];
  }
}
