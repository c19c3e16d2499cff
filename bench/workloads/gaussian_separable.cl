// An 11 x 11 Gaussian blur as a pass along the rows and a pass down the columns, each staged in local memory.

#define RADIUS 5
#define ROW_GROUP 128
#define COLUMN_GROUP_X 16
#define COLUMN_GROUP_Y 32
#define OUTPUTS_PER_ITEM 4
#define TILE_HEIGHT (OUTPUTS_PER_ITEM * COLUMN_GROUP_Y)

kernel void blurRows(global float* blurred, global const uchar* image, constant float* weights, int width) {
  local float tile[ROW_GROUP + 2 * RADIUS];
  const int lx = get_local_id(0);
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  global const uchar* row = image + y * width;

  tile[RADIUS + lx] = row[min(x, width - 1)];
  if (lx < RADIUS) {
    tile[lx] = row[max(x - RADIUS, 0)];
    tile[RADIUS + ROW_GROUP + lx] = row[min(x + ROW_GROUP, width - 1)];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (x >= width) {
    return;
  }

  float sum = 0.0f;
  for (int tap = 0; tap <= 2 * RADIUS; ++tap) {
    sum += weights[tap] * tile[lx + tap];
  }
  blurred[y * width + x] = sum;
}

kernel void blurColumns(global uchar* blurred, global const float* image, constant float* weights, int width,
                        int height) {
  // Transposed, and padded against bank conflicts.
  local float tile[COLUMN_GROUP_X][TILE_HEIGHT + 2 * RADIUS + 1];
  const int lx = get_local_id(0);
  const int ly = get_local_id(1);
  const int x = get_global_id(0);
  const int top = get_group_id(1) * TILE_HEIGHT;

  for (int i = ly; i < TILE_HEIGHT + 2 * RADIUS; i += COLUMN_GROUP_Y) {
    tile[lx][i] = image[clamp(top + i - RADIUS, 0, height - 1) * width + min(x, width - 1)];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (x >= width) {
    return;
  }

  for (int output = 0; output < OUTPUTS_PER_ITEM; ++output) {
    const int i = ly + output * COLUMN_GROUP_Y;
    float sum = 0.0f;
    for (int tap = 0; tap <= 2 * RADIUS; ++tap) {
      sum += weights[tap] * tile[lx][i + tap];
    }
    if (top + i < height) {
      blurred[(top + i) * width + x] = (uchar)(sum + 0.5f);
    }
  }
}
