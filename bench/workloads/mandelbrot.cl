// How many steps each point takes to escape, one pixel per work-item.

kernel void mandelbrot(global int* steps, float left, float top, float pixelSize, int width, int limit) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const float cr = left + x * pixelSize;
  const float ci = top + y * pixelSize;

  float zr = 0.0f;
  float zi = 0.0f;
  int step = 0;
  while (step < limit && zr * zr + zi * zi <= 4.0f) {
    const float next = zr * zr - zi * zi + cr;
    zi = 2.0f * zr * zi + ci;
    zr = next;
    ++step;
  }
  steps[y * width + x] = step;
}
