// The cost of the best alignment of each series with one pattern, a row of the table at a time.

#define LONGEST 96

kernel void warp(global int* costs, global const int* samples, global const int* starts, global const int* pattern,
                 int patternLength) {
  const int id = get_global_id(0);
  global const int* series = samples + starts[id];
  const int length = starts[id + 1] - starts[id];
  int row[LONGEST + 1];
  for (int j = 0; j <= length; ++j) {
    row[j] = j == 0 ? 0 : INT_MAX / 2;
  }
  for (int i = 0; i < patternLength; ++i) {
    int diagonal = row[0];
    row[0] = INT_MAX / 2;
    for (int j = 1; j <= length; ++j) {
      const int above = row[j];
      row[j] = abs(series[j - 1] - pattern[i]) + min(diagonal, min(above, row[j - 1]));
      diagonal = above;
    }
  }
  costs[id] = row[length];
}
