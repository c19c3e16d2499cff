// Greedy binary tomography. Given how many pixels are set on each row, column and diagonal, repeatedly set the free
// pixel whose four lines have the most left to place. Ties go to the first pixel in reading order.

#define TILE 64

// `left` holds the counts of the rows, the columns, the falling diagonals and the rising ones, end to end.
int4 linesThrough(int x, int y, int side) { return (int4)(y, side + x, 3 * side + x - y, 4 * side + x + y); }

// Leaves the group's best score and its pixel in the first elements.
void findBest(local int* scores, local int* pixels) {
  const int lid = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = TILE / 2; distance > 0; distance /= 2) {
    if (lid < distance) {
      const int score = scores[lid + distance];
      const int pixel = pixels[lid + distance];
      if (score > scores[lid] || (score == scores[lid] && pixel < pixels[lid])) {
        scores[lid] = score;
        pixels[lid] = pixel;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

kernel void bestOfEachTile(global int2* best, global const uchar* image, global const int* left, int side) {
  local int tile[TILE][TILE];
  local int scores[TILE];
  local int pixels[TILE];
  const int lid = get_local_id(0);
  const int x = get_global_id(0);
  const int top = get_group_id(1) * TILE;

  for (int i = 0; i < TILE; ++i) {
    const int4 lines = linesThrough(x, top + i, side);
    const int score = left[lines.s0] + left[lines.s1] + left[lines.s2] + left[lines.s3];
    tile[i][lid] = image[(top + i) * side + x] ? INT_MIN : score;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  int bestScore = INT_MIN;
  int bestRow = 0;
  for (int i = 0; i < TILE; ++i) {
    if (tile[i][lid] > bestScore) {
      bestScore = tile[i][lid];
      bestRow = i;
    }
  }
  scores[lid] = bestScore;
  pixels[lid] = (top + bestRow) * side + x;
  findBest(scores, pixels);
  if (lid == 0) {
    best[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = (int2)(scores[0], pixels[0]);
  }
}

// One group picks the best tile's pixel, sets it, and tells the host its score.
kernel void placeBest(global uchar* image, global int* left, global int* placedScore, global const int2* best,
                      int tiles, int side) {
  local int scores[TILE];
  local int pixels[TILE];
  const int lid = get_local_id(0);

  int2 mine = (int2)(INT_MIN, INT_MAX);
  for (int i = lid; i < tiles; i += TILE) {
    if (best[i].x > mine.x || (best[i].x == mine.x && best[i].y < mine.y)) {
      mine = best[i];
    }
  }
  scores[lid] = mine.x;
  pixels[lid] = mine.y;
  findBest(scores, pixels);
  if (lid == 0) {
    const int4 lines = linesThrough(pixels[0] % side, pixels[0] / side, side);
    image[pixels[0]] = 1;
    left[lines.s0] -= 1;
    left[lines.s1] -= 1;
    left[lines.s2] -= 1;
    left[lines.s3] -= 1;
    *placedScore = scores[0];
  }
}
