// The Mandelbrot set by Mariani and Silver's subdivision. A work-group looks at the border of a square, and enqueues
// what fills it, what computes each of its pixels, or what looks at its sixteen parts. Numbers are in 4096ths.

#define GROUP 32
#define PARTS 4
#define SMALLEST 16
#define MOST_STEPS 128

int stepsAt(int x, int y, int side) {
  const int2 c = (int2)(x, y) * 8192 / side - (int2)(6144, 4096);
  int2 z = 0;
  int steps = 0;
  for (; steps < MOST_STEPS && z.x * z.x + z.y * z.y < 4 << 24; ++steps) {
    z = ((int2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) >> 12) + c;
  }
  return steps;
}

kernel void subdivide(global int* image, int side, int left, int top, int size) {
  const int x = left + get_group_id(0) * size;
  const int y = top + get_group_id(1) * size;
  const int corner = stepsAt(x, y, side);
  int isEven = 1;
  for (int i = get_local_id(0); i < 4 * size; i += GROUP) {
    const int along = i % size;
    const int across = i / size % 2 * (size - 1);
    isEven &= corner == stepsAt(x + (i < 2 * size ? along : across), y + (i < 2 * size ? across : along), side);
  }
  isEven = work_group_all(isEven);
  if (get_local_id(0) != 0) {
    return;
  }

  const size_t origin[] = {x, y};
  const size_t square[] = {size, size};
  const size_t rows[] = {SMALLEST, 4};
  const size_t parts[] = {PARTS * GROUP, PARTS};
  const size_t group[] = {GROUP, 1};
  if (isEven) {
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_2D(origin, square, rows), ^{
      image[get_global_id(1) * side + get_global_id(0)] = corner;
    });
  } else if (size == SMALLEST) {
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_2D(origin, square, rows), ^{
      image[get_global_id(1) * side + get_global_id(0)] = stepsAt(get_global_id(0), get_global_id(1), side);
    });
  } else {
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_2D(parts, group), ^{
      subdivide(image, side, x, y, size / PARTS);
    });
  }
}
