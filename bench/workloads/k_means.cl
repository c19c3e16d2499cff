// The assignment step of k-means. The points are first transposed, so that adjacent work-items read adjacent memory.

kernel void transposePoints(global float* byFeature, global const float* byPoint, int points, int features) {
  const int point = get_global_id(0);
  if (point < points) {
    for (int feature = 0; feature < features; ++feature) {
      byFeature[feature * points + point] = byPoint[point * features + feature];
    }
  }
}

kernel void assignPoints(global int* membership, global const float* byFeature, global const float* centres,
                         int points, int features, int clusters) {
  const int point = get_global_id(0);
  if (point >= points) {
    return;
  }
  float nearestDistance = FLT_MAX;
  int nearest = 0;
  for (int cluster = 0; cluster < clusters; ++cluster) {
    float distance = 0.0f;
    for (int feature = 0; feature < features; ++feature) {
      const float difference = byFeature[feature * points + point] - centres[cluster * features + feature];
      distance += difference * difference;
    }
    if (distance < nearestDistance) {
      nearestDistance = distance;
      nearest = cluster;
    }
  }
  membership[point] = nearest;
}
