// Code as another optimiser leaves it, in a SPIR-V module, is compiled as well as code that people write.

// RUN(PHI): --kernel widePhi --level x86-64-v4 --local 256 --global 4096 --after simplified
// PHI-NOT: phi i64
// PHI: phi i32
// PHI-NOT: phi i64
kernel void widePhi(global float* sums, global const float* values, uint count) {
  float sum = 0;
  for (ulong i = get_global_id(0); (uint)i < count; i = (uint)i + get_global_size(0)) {
    sum += values[(uint)i];
  }
  sums[get_global_id(0)] = sum;
}

// RUN(COMPARISON): --kernel wideComparison --level x86-64-v4 --local 64 --after simplified
// COMPARISON: icmp {{.*}} i32 {{.*}}%position.x
kernel void wideComparison(global int* a) {
  for (ulong row = 0; row < 50; ++row) {
    if (row < get_local_id(0)) {
      a[row * 64 + get_local_id(0)] = 1;
    }
  }
}

// RUN(COUNTER): --kernel wideCounter --level x86-64-v4 --local 64 --after simplified
// COUNTER-NOT: icmp {{.*}} i64
// COUNTER: icmp {{.*}} i32
// COUNTER-NOT: icmp {{.*}} i64
kernel void wideCounter(global float* sums) {
  float sum = 0;
  for (long i = get_local_id(0); i < 4096; i += 64) {
    sum = sum * 3 + 1;
  }
  sums[get_global_id(0)] = sum;
}

// A clamp is seen as one even if its two bounds are put on different copies of the counter.
// RUN(TWINS): --kernel twinCounters --level x86-64-v4 --local 64 --after simplified
// TWINS-NOT: phi i64
// TWINS: llvm.smax.i32
kernel void twinCounters(global float* sums, global const float* row) {
  float sum = 0;
  long wide = (long)get_local_id(0) - 20;
  int narrow = wide;
  for (int tap = 0; tap < 41; ++tap, ++wide, ++narrow) {
    sum += row[wide < 0 ? 0 : min(narrow, 63)];
  }
  sums[get_global_id(0)] = sum;
}

// Past 32 bits a counter keeps its width.
// RUN(BEYOND): --kernel longCounter --level x86-64-v4 --local 64 --after simplified
// BEYOND: icmp {{.*}} i64
kernel void longCounter(global float* sums) {
  float sum = 0;
  for (long i = get_local_id(0); i < 1L << 33; i += 1 << 26) {
    sum = sum * 3 + 1;
  }
  sums[get_global_id(0)] = sum;
}

// RUN(POINTER): --kernel walkingPointer --level x86-64-v4 --local 16 --after simplified
// POINTER-NOT: phi ptr
// POINTER: phi i64
// POINTER-NOT: phi ptr
kernel void walkingPointer(global float* sums, global const float* values, int count) {
  global const float* at = values + get_global_id(0);
  float sum = 0;
  for (int i = 0; i < count; ++i, at += 16) {
    sum += *at;
  }
  sums[get_global_id(0)] = sum;
}

// The steps take turns with one array.
// RUN(STEPS): --kernel unrolledSteps --level x86-64-v4 --local 64 --after split
// STEPS-COUNT-6: getelementptr i32, ptr %contextArena, i64 %item
kernel void unrolledSteps(local int* a) {
  const int i = get_local_id(0);
#define STEP(distance) \
  const int before##distance = a[i + distance]; \
  barrier(CLK_LOCAL_MEM_FENCE); \
  a[i] += before##distance; \
  barrier(CLK_LOCAL_MEM_FENCE);
  STEP(1) STEP(2) STEP(4)
}

// So many regions are called, each with no more than it uses.
// RUN(CALLS): --kernel manySteps --level x86-64-v4 --local 64 --quick
// CALLS-NOT: call void @weft.region{{([^,]*,){12}.}}
// CALLS: call void @weft.region1.manySteps(
// CALLS-NOT: call void @weft.region{{([^,]*,){12}.}}
kernel void manySteps(local int* a) {
  const int i = get_local_id(0);
  STEP(1) STEP(2) STEP(4) STEP(8) STEP(16) STEP(32) STEP(64)
}

// A loop whose array of sums has been taken apart is unrolled, as one over the array would be.
// RUN(APART): --kernel namedSums --level x86-64-v4 --local 64 --after simplified
// APART-NOT: phi float
// APART: ret void
#define EACH_OF_FOUR(DO, x) DO(x##0) DO(x##1) DO(x##2) DO(x##3)
#define EACH_SUM(DO) EACH_OF_FOUR(DO, 1) EACH_OF_FOUR(DO, 2) EACH_OF_FOUR(DO, 3) EACH_OF_FOUR(DO, 4)
#define DECLARE(n) float sum##n = 0;
#define ADD(n) sum##n += a[k * 64 + n] * factor;
#define STORE(n) sums[n * 64 + get_global_id(0)] = sum##n;
kernel void namedSums(global float* sums, global const float* a, global const float* b) {
  EACH_SUM(DECLARE)
  for (int k = 0; k < 8; ++k) {
    const float factor = b[k * 64 + get_global_id(0)];
    EACH_SUM(ADD)
  }
  EACH_SUM(STORE)
}

// Sixteen pairs of values fill the registers, and only as a loop can they be worked through in batches.
// RUN(PAIRS): --kernel widePairs --level x86-64-v4 --local 64 --after simplified
// PAIRS: phi float
kernel void widePairs(global float16* values) {
  float16 x = values[get_global_id(0)];
  float16 y = x + 1;
  for (int i = 0; i < 8; ++i) {
    x = mad(y, x, y);
    y = mad(x, y, x);
  }
  values[get_global_id(0)] = y;
}

// A sum that leaves a loop by either of two exits is not copied in each iteration.
// RUN(EXITS): --kernel twoExits --level x86-64-v4 --local 64 --global 1024 --distinct --schedule region.bundle=16x1x1
// EXITS: llvm.fma.v16f32
// EXITS-NOT: lcssa{{.*}} = phi <16 x float> {{.*}}zeroinitializer
kernel void twoExits(global float* sums, global const float* columns) {
  float sum = 0;
  for (int row = 0; row < 1000; ++row) {
    sum += columns[row * 1024 + get_global_id(0)] * 3;
  }
  sums[get_global_id(0)] = sum;
}

// A `float4` that was split into the three components in use is loaded whole again.
// RUN(FOURTH): --kernel components --level x86-64-v4 --local 64 --after scheduled
// FOURTH: load <4 x float>
typedef float __attribute__((aligned(16))) FirstFloat;
kernel void components(global float* sums, global const float4* points, global const int* near) {
  global const float* point = (global const float*)&points[near[get_global_id(0)]];
  sums[get_global_id(0)] = *(global const FirstFloat*)point * point[1] + point[2];
}

// A conversion that saturates stays in its vector.
// RUN(SATURATE): --kernel truncates --level x86-64-v3 --local 64 --distinct
// SATURATE-NOT: call {{.*}}fptosi.sat.v
// SATURATE: fptosi <8 x float>
// SATURATE-NOT: call {{.*}}fptosi.sat.v
kernel void truncates(global int* whole, global const float* values) {
  whole[get_global_id(0)] = values[get_global_id(0)];
}

// A sum of bytes needs no clamp, but what may be large keeps its own.
// RUN(CLAMP): --kernel weighs --level x86-64-v3 --local 64 --distinct --after simplified
// CLAMP-NOT: fcmp
// CLAMP: fptosi float
// CLAMP-NOT: fcmp
// CLAMP: fptosi float
// CLAMP: call {{.*}}fptosi.sat
kernel void weighs(global uchar* gray, global int* levels, global const uchar* red, global const uchar* green) {
  const int id = get_global_id(0);
  gray[id] = 0.3f * red[id] + 0.7f * green[id];
  levels[2 * id] = floor(red[id] / 3.0f);
  levels[2 * id + 1] = red[id] * 1e7f;
}
