// D = alpha A B C + beta D, as two products. Each work-item owns one element and adds straight into global memory.

kernel void firstProduct(global float* product, global float* a, global float* b, float alpha, int n) {
  const int j = get_global_id(0);
  const int i = get_global_id(1);
  if (i < n && j < n) {
    product[i * n + j] = 0.0f;
    for (int k = 0; k < n; ++k) {
      product[i * n + j] += alpha * a[i * n + k] * b[k * n + j];
    }
  }
}

kernel void secondProduct(global float* d, global float* product, global float* c, float beta, int n) {
  const int j = get_global_id(0);
  const int i = get_global_id(1);
  if (i < n && j < n) {
    d[i * n + j] *= beta;
    for (int k = 0; k < n; ++k) {
      d[i * n + j] += product[i * n + k] * c[k * n + j];
    }
  }
}
