// One implicit step of diffusion along y: a tridiagonal system for each column, solved in place.

kernel void solve(global float* x, global float* upper, global const float* diagonal, int width, int height) {
  const int column = get_global_id(0);
  upper[column] = -1.0f / diagonal[column];
  x[column] /= diagonal[column];
  for (int row = 1; row < height; ++row) {
    const int at = row * width + column;
    const float pivot = 1.0f / (diagonal[at] + upper[at - width]);
    x[at] = (x[at] + x[at - width]) * pivot;
    upper[at] = -pivot;
  }
  for (int row = height - 2; row >= 0; --row) {
    x[row * width + column] -= upper[row * width + column] * x[(row + 1) * width + column];
  }
}
