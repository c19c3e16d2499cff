// The product of two rows for each work-item. It reads one value of `other`, however large that is.

kernel void rowProducts(global float* products, global const float* rows, global const float* other, int length) {
  const int row = get_global_id(0);
  float sum = other[0];
  for (int i = 0; i < length; ++i) {
    sum += rows[2 * row * length + i] * rows[(2 * row + 1) * length + i];
  }
  products[row] = sum;
}
