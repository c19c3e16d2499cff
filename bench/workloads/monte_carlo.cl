// European calls priced by Monte Carlo: normal samples by Box-Muller, then one group per option.

#define GROUP 128

kernel void boxMuller(global float* samples, int pairs) {
  const int i = get_global_id(0);
  const float radius = sqrt(-2.0f * log(samples[i]));
  const float angle = 2.0f * M_PI_F * samples[pairs + i];
  samples[i] = radius * cos(angle);
  samples[pairs + i] = radius * sin(angle);
}

#define FOLD(distance)                           \
  if (lid < (distance)) {                        \
    sums[lid] += sums[lid + (distance)];         \
    squares[lid] += squares[lid + (distance)];   \
  }                                              \
  barrier(CLK_LOCAL_MEM_FENCE)

// Each option has `paths` samples of its own, and gives its price and the half-width of its confidence interval.
kernel void priceOptions(global float2* results, global const float* samples, global const float* spot,
                         global const float* strike, global const float* years, float rate, float volatility,
                         int paths) {
  local float sums[GROUP];
  local float squares[GROUP];
  const int lid = get_local_id(0);
  const int option = get_group_id(0);
  const float s = spot[option];
  const float x = strike[option];
  const float t = years[option];
  const float drift = (rate - 0.5f * volatility * volatility) * t;
  const float deviation = volatility * sqrt(t);

  sums[lid] = 0.0f;
  squares[lid] = 0.0f;
  for (int path = lid; path < paths; path += GROUP) {
    const float payoff = fmax(s * exp(drift + deviation * samples[option * paths + path]) - x, 0.0f);
    sums[lid] += payoff;
    squares[lid] += payoff * payoff;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  FOLD(64);
  FOLD(32);
  FOLD(16);
  FOLD(8);
  FOLD(4);
  FOLD(2);
  FOLD(1);

  if (lid == 0) {
    const float mean = sums[0] / paths;
    const float variance = squares[0] / paths - mean * mean;
    results[option] = exp(-rate * t) * (float2)(mean, 1.96f * sqrt(variance / paths));
  }
}
