// y = transpose(A) (A x). Each work-item owns one element and adds straight into global memory.

kernel void timesMatrix(global float* product, global float* a, global float* x, int n) {
  const int row = get_global_id(0);
  if (row < n) {
    for (int column = 0; column < n; ++column) {
      product[row] += a[row * n + column] * x[column];
    }
  }
}

kernel void timesTranspose(global float* y, global float* a, global float* product, int n) {
  const int column = get_global_id(0);
  if (column < n) {
    for (int row = 0; row < n; ++row) {
      y[column] += a[row * n + column] * product[row];
    }
  }
}
