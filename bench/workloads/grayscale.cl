// Three planes of bytes to one of luminance, one pixel per work-item of a one-dimensional launch.

kernel void grayscale(global uchar* gray, global const uchar* red, global const uchar* green, global const uchar* blue,
                      int width, int height) {
  const int id = get_global_id(0);
  const int row = id / width;
  const int column = id % width;
  if (row < height) {
    const int pixel = row * width + column;
    gray[pixel] = (uchar)(0.298912f * red[pixel] + 0.586611f * green[pixel] + 0.114478f * blue[pixel]);
  }
}
