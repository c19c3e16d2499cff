// What one work-item does to neighbouring places is done together.

// RUN(NEIGHBOURS): --kernel grey --level x86-64-v3 --local 64 --distinct --after scheduled
// NEIGHBOURS: load <3 x float>
// NEIGHBOURS-NOT: load float
// RUN(SEPARATE): --kernel grey --level x86-64-v3 --local 64 --distinct --after scheduled --disable neighbours
// SEPARATE-COUNT-3: load float
kernel void grey(global float* out, global const float* rgb) {
  const size_t i = get_global_id(0);
  out[i] = rgb[3 * i] + rgb[3 * i + 1] * rgb[3 * i + 2];
}

// A store that may overlap keeps the loads around it apart.
// RUN(OVERLAP): --kernel overlap --level x86-64-v3 --local 64 --after scheduled
// OVERLAP: load float
// OVERLAP: store float
// OVERLAP: load float
kernel void overlap(global float* out, global const float* pairs) {
  const size_t i = get_global_id(0);
  out[i] = pairs[2 * i];
  out[i] += pairs[2 * i + 1];
}

// RUN(WHOLE): --kernel scale --level x86-64-v3 --local 64 --distinct --after scheduled
// WHOLE: fmul <8 x float>
// RUN(COMPONENTS): --kernel scale --level x86-64-v3 --local 64 --distinct --after scheduled --disable whole-vectors
// COMPONENTS-COUNT-8: fmul float
kernel void scale(global float8* out, global const float8* in, float factor) {
  out[get_global_id(0)] = in[get_global_id(0)] * factor;
}

// RUN(WALK): --kernel rowSums --level x86-64-v3 --local 64 --distinct --after scheduled
// WALK: load <{{[0-9]+}} x float>
kernel void rowSums(global float* sums, global const float* rows) {
  float sum = 0.0f;
  for (int k = 0; k < 1000; ++k) {
    sum += rows[get_global_id(0) * 1000 + k];
  }
  sums[get_global_id(0)] = sum;
}

// Sixteen sums are run in four loops, as AVX2 has no registers for all.
// RUN(CHAINS): --kernel manySums --level x86-64-v3 --local 64 --distinct --after split
// CHAINS-LABEL: define {{.*}}region
// CHAINS-COUNT-4: @llvm.fma
// CHAINS-NOT: @llvm.fma
// CHAINS: br i1
// CHAINS-COUNT-4: @llvm.fma
kernel void manySums(global float* out, global const float* a, global const float* b, int n) {
  float sums[16] = {0};
  for (int k = 0; k < n; ++k) {
    for (int j = 0; j < 16; ++j) {
      sums[j] += a[k * 16 + get_local_id(0)] * b[k * 16 + j];
    }
  }
  for (int j = 0; j < 16; ++j) {
    out[j * 64 + get_local_id(0)] = sums[j];
  }
}

// Long code on vectors as wide as a register is left as it was written.
// RUN(LONG): --kernel hash --level x86-64-v4 --local 64
// LONG-NOT: <{{32|64|128|256}} x i32>
// LONG: load <16 x i32>
// LONG-NOT: load <{{[0-9]+}} x i32>
#define FOUR(x) x x x x
kernel void hash(global uint16* states) {
  uint16 state = states[get_global_id(0)];
  FOUR(FOUR(FOUR(FOUR(state += state >> 3;))))
  states[get_global_id(0)] = state;
}
