// The median of each 3 x 3 neighbourhood of bytes, with the edges clamped.

uchar medianOfThree(uchar a, uchar b, uchar c) { return max(min(a, b), min(max(a, b), c)); }

kernel void medianFilter(global uchar* filtered, global const uchar* image, int width, int height) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) {
    return;
  }

  // The median of nine is the median of three: the largest low, the middle middle and the smallest high of the rows.
  uchar largestLow = 0;
  uchar smallestHigh = UCHAR_MAX;
  uchar middles[3];
  for (int i = 0; i < 3; ++i) {
    global const uchar* row = image + clamp(y + i - 1, 0, height - 1) * width;
    const uchar a = row[max(x - 1, 0)];
    const uchar b = row[x];
    const uchar c = row[min(x + 1, width - 1)];
    largestLow = max(largestLow, min(min(a, b), c));
    smallestHigh = min(smallestHigh, max(max(a, b), c));
    middles[i] = medianOfThree(a, b, c);
  }
  filtered[y * width + x] = medianOfThree(largestLow, medianOfThree(middles[0], middles[1], middles[2]), smallestHigh);
}
