// Converts a frame in fixed point, a work-item for each pixel.

kernel void convert(global uchar* rgb, global const uchar* luma, global const uchar* blue, global const uchar* red,
                    int width) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const int light = 298 * (luma[y * width + x] - 16) + 128;
  const int u = blue[y / 2 * (width / 2) + x / 2] - 128;
  const int v = red[y / 2 * (width / 2) + x / 2] - 128;
  const int3 colour = (int3)(light + 409 * v, light - 100 * u - 208 * v, light + 516 * u) >> 8;
  vstore3(convert_uchar3_sat(colour), y * width + x, rgb);
}
