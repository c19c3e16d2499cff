// The prices of a European call and put, one option per work-item.

// The normal distribution function, by the five-term polynomial of Abramowitz and Stegun.
float normalCdf(float d) {
  const float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
  const float polynomial =
      k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  const float tail = 0.39894228f * exp(-0.5f * d * d) * polynomial;
  return d > 0.0f ? 1.0f - tail : tail;
}

kernel void blackScholes(global float* call, global float* put, global const float* spot, global const float* strike,
                         global const float* years, float rate, float volatility, int count) {
  const int i = get_global_id(0);
  if (i >= count) {
    return;
  }
  const float s = spot[i];
  const float x = strike[i];
  const float t = years[i];
  const float deviation = volatility * sqrt(t);
  const float d1 = (log(s / x) + (rate + 0.5f * volatility * volatility) * t) / deviation;
  const float n1 = normalCdf(d1);
  const float n2 = normalCdf(d1 - deviation);
  const float discounted = x * exp(-rate * t);
  call[i] = s * n1 - discounted * n2;
  put[i] = discounted * (1.0f - n2) - s * (1.0f - n1);
}
