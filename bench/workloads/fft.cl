// A 512-point FFT per group, in three Stockham passes of radix 8. Each work-item holds eight points in registers and
// exchanges them through local memory between passes.

#define GROUP 64
#define POINTS (8 * GROUP)

float2 multiply(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

void butterfly(float2* a, float2* b) {
  const float2 difference = *a - *b;
  *a += *b;
  *b = difference;
}

void fft4(float2* v) {
  butterfly(&v[0], &v[2]);
  butterfly(&v[1], &v[3]);
  v[3] = (float2)(v[3].y, -v[3].x);
  butterfly(&v[0], &v[1]);
  butterfly(&v[2], &v[3]);
}

// Leaves the results in bit-reversed order.
void fft8(float2* v) {
  for (int i = 0; i < 4; ++i) {
    butterfly(&v[i], &v[i + 4]);
  }
  v[5] = multiply(v[5], (float2)(M_SQRT1_2_F, -M_SQRT1_2_F));
  v[6] = (float2)(v[6].y, -v[6].x);
  v[7] = multiply(v[7], (float2)(-M_SQRT1_2_F, -M_SQRT1_2_F));
  fft4(v);
  fft4(v + 4);
}

int reversed(int i) { return (i & 1) << 2 | (i & 2) | i >> 2; }

// Rotates the points for a pass that merges transforms of `span` points.
void twiddle(float2* v, int span) {
  const float angle = -2.0f * M_PI_F * (get_local_id(0) % span) / (8 * span);
  for (int i = 1; i < 8; ++i) {
    v[i] = multiply(v[i], (float2)(cos(i * angle), sin(i * angle)));
  }
}

void exchange(float2* v, local float2* shared, int span) {
  const int lid = get_local_id(0);
  for (int i = 0; i < 8; ++i) {
    shared[lid / span * 8 * span + lid % span + i * span] = v[reversed(i)];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 8; ++i) {
    v[i] = shared[lid + i * GROUP];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void fft512(global float2* spectra, global const float2* signals) {
  local float2 shared[POINTS];
  const int first = get_group_id(0) * POINTS + get_local_id(0);

  float2 v[8];
  for (int i = 0; i < 8; ++i) {
    v[i] = signals[first + i * GROUP];
  }
  fft8(v);
  exchange(v, shared, 1);
  twiddle(v, 8);
  fft8(v);
  exchange(v, shared, 8);
  twiddle(v, 64);
  fft8(v);
  for (int i = 0; i < 8; ++i) {
    spectra[first + i * GROUP] = v[reversed(i)];
  }
}
