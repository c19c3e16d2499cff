// One round of affinity propagation, which clusters points by passing messages between all pairs. Responsibilities
// take a group per row, and availabilities a work-item per column.

#define GROUP 128

// The largest and the second largest of two such pairs.
float2 topTwo(float2 a, float2 b) { return (float2)(fmax(a.x, b.x), fmax(fmin(a.x, b.x), fmax(a.y, b.y))); }

kernel void updateResponsibilities(global float* responsibility, global const float* availability,
                                   global const float* similarity, float damping, int n) {
  local float2 best[GROUP];
  const int lid = get_local_id(0);
  const int row = get_group_id(0) * n;

  float2 top = -FLT_MAX;
  for (int k = lid; k < n; k += GROUP) {
    top = topTwo(top, (float2)(availability[row + k] + similarity[row + k], -FLT_MAX));
  }
  best[lid] = top;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = GROUP / 2; distance > 0; distance /= 2) {
    if (lid < distance) {
      best[lid] = topTwo(best[lid], best[lid + distance]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  top = best[0];
  for (int k = lid; k < n; k += GROUP) {
    const float rival = availability[row + k] + similarity[row + k] == top.x ? top.y : top.x;
    responsibility[row + k] = mix(similarity[row + k] - rival, responsibility[row + k], damping);
  }
}

kernel void updateAvailabilities(global float* availability, global const float* responsibility, float damping,
                                 int n) {
  const int k = get_global_id(0);
  if (k >= n) {
    return;
  }
  float support = 0.0f;
  for (int i = 0; i < n; ++i) {
    if (i != k) {
      support += fmax(responsibility[i * n + k], 0.0f);
    }
  }
  const float own = responsibility[k * n + k];
  for (int i = 0; i < n; ++i) {
    const float fresh = i == k ? support : fmin(own + support - fmax(responsibility[i * n + k], 0.0f), 0.0f);
    availability[i * n + k] = mix(fresh, availability[i * n + k], damping);
  }
}
