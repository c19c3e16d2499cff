// Motion estimation by full search, a work-item for each block. The earlier frame has a margin of RANGE all round.

#define BLOCK 16
#define RANGE 4

kernel void match(global int* best, global const uchar* frame, global const uchar* earlier, int width) {
  const int x = get_global_id(0) * BLOCK;
  const int y = get_global_id(1) * BLOCK;
  int least = INT_MAX;
  for (int shift = 0; shift < 4 * RANGE * RANGE; ++shift) {
    global const uchar* there = earlier + (y + shift / (2 * RANGE)) * (width + 2 * RANGE) + x + shift % (2 * RANGE);
    int sum = 0;
    for (int row = 0; row < BLOCK; ++row) {
      for (int column = 0; column < BLOCK; ++column) {
        sum += abs_diff(frame[(y + row) * width + x + column], there[row * (width + 2 * RANGE) + column]);
      }
    }
    least = min(least, sum * 256 + shift);
  }
  best[get_global_id(1) * get_global_size(0) + get_global_id(0)] = least;
}
