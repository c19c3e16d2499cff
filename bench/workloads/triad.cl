// The STREAM triad, one element per work-item.

kernel void triad(global float* a, global const float* b, global const float* c, float scale) {
  const int i = get_global_id(0);
  a[i] = b[i] + scale * c[i];
}
