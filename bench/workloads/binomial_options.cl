// European calls priced on a binomial tree, one option per group and one leaf per work-item. Each step back in time
// leaves one node fewer.

kernel void binomialOptions(global float* prices, global const float* spot, global const float* strike,
                            global const float* years, local float* values, float rate, float volatility) {
  const int lid = get_local_id(0);
  const int option = get_group_id(0);
  const int steps = get_local_size(0) - 1;
  const float interval = years[option] / steps;
  const float jump = volatility * sqrt(interval);
  const float growth = exp(rate * interval);
  const float chanceUp = (growth - exp(-jump)) / (exp(jump) - exp(-jump));
  const float weightUp = chanceUp / growth;
  const float weightDown = (1.0f - chanceUp) / growth;

  values[lid] = fmax(spot[option] * exp(jump * (2 * lid - steps)) - strike[option], 0.0f);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (int nodes = steps; nodes > 0; --nodes) {
    float value = 0.0f;
    if (lid < nodes) {
      value = weightUp * values[lid + 1] + weightDown * values[lid];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < nodes) {
      values[lid] = value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lid == 0) {
    prices[option] = values[0];
  }
}
