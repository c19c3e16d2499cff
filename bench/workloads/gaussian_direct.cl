// An 11 x 11 Gaussian blur of bytes, with the weights in constant memory and the edges clamped.

#define RADIUS 5
#define TAPS (2 * RADIUS + 1)

kernel void gaussianDirect(global uchar* blurred, global const uchar* image, constant float* weights, int width,
                           int height) {
  const int id = get_global_id(0);
  const int row = id / width;
  const int column = id % width;
  if (row >= height) {
    return;
  }
  float sum = 0.0f;
  for (int i = -RADIUS; i <= RADIUS; ++i) {
    for (int j = -RADIUS; j <= RADIUS; ++j) {
      int y = row + i;
      int x = column + j;
      if (y < 0) {
        y = 0;
      } else if (y >= height) {
        y = height - 1;
      }
      if (x < 0) {
        x = 0;
      } else if (x >= width) {
        x = width - 1;
      }
      sum += weights[(i + RADIUS) * TAPS + j + RADIUS] * image[y * width + x];
    }
  }
  blurred[row * width + column] = (uchar)(sum + 0.5f);
}
