// What keeps values the same in every variant costs nothing where no one could tell.

// Neither a loop nor a built-in pays for the one NaN; only the store does.
// RUN(SUM): --kernel sum --level x86-64-v3 --local 64 --after simplified
// SUM-NOT: call {{.*}}canonicalize
// SUM: [[SUM:%.*]] = call float @llvm.canonicalize
// SUM-NEXT: store float [[SUM]]
// SUM-NOT: call {{.*}}canonicalize
kernel void sum(global float* out, global const float* in, int count) {
  float sums[2] = {0, 0};
  for (int i = 0; i < count; ++i) {
    for (int j = 0; j < 2; ++j) {
      const float scaled = in[2 * i + j] * get_global_id(0);
      sums[j] += log(scaled);
    }
  }
  out[get_global_id(0)] = sums[0] - sums[1];
}

// RUN(TILE): --kernel tile --level x86-64-v3 --local 64 --after simplified
// TILE-NOT: call {{.*}}canonicalize
// TILE: barrier
// TILE: call float @llvm.canonicalize
kernel void tile(global float* values) {
  local float squares[64];
  squares[get_local_id(0)] = values[get_global_id(0)] * values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = squares[63 - get_local_id(0)];
}

// RUN(RECTIFY): --kernel rectify --level x86-64-v3 --local 64 --after simplified
// RECTIFY-NOT: call {{.*}}canonicalize
// RECTIFY: store float
kernel void rectify(global float* values) {
  values[get_global_id(0)] = fmax(values[get_global_id(0)] * 3, 0.0f);
}

// RUN(VOLATILE): --kernel rounded --level x86-64-v3 --local 64 --options -cl-fast-relaxed-math
// VOLATILE-NOT: store volatile
// VOLATILE: call {{.*}}<8 x float> @llvm.arithmetic.fence
kernel void rounded(global float* values) {
  volatile float shifted = values[get_global_id(0)] + 0x1.8p23f;
  values[get_global_id(0)] = shifted - 0x1.8p23f;
}

// RUN(SWIZZLE): --kernel swizzle --level x86-64-v3 --local 64 --after prepared
// SWIZZLE-NOT: store <
// SWIZZLE-COUNT-3: store float
// SWIZZLE-NOT: store
kernel void swizzle(global float4* values, float2 pair) {
  values[0].wy = pair;
  values[1].z += 1;
}
