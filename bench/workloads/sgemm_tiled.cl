// C = alpha A B + beta C, one element per work-item, through square tiles in local memory.

#define TILE 16

kernel void sgemmTiled(global float* c, global const float* a, global const float* b, float alpha, float beta, int n) {
  local float tileA[TILE][TILE];
  local float tileB[TILE][TILE];
  const int lx = get_local_id(0);
  const int ly = get_local_id(1);
  const int column = get_global_id(0);
  const int row = get_global_id(1);

  float sum = 0.0f;
  for (int start = 0; start < n; start += TILE) {
    tileA[ly][lx] = a[row * n + start + lx];
    tileB[ly][lx] = b[(start + ly) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) {
      sum += tileA[ly][k] * tileB[k][lx];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = alpha * sum + beta * c[row * n + column];
}
