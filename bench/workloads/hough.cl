// The Hough transform for lines. Sines and cosines are in 1024ths.

kernel void vote(global int* votes, global const int2* points, constant int2* directions, int angles, int distances) {
  const int2 point = points[get_global_id(0)];
  for (int angle = 0; angle < angles; ++angle) {
    const int distance = (point.x * directions[angle].x + point.y * directions[angle].y) >> 10;
    atomic_inc(&votes[angle * distances + distance + distances / 2]);
  }
}
