// RUN(UNIFORM): --kernel uniformBranch --level x86-64-v3 --local 64
// UNIFORM-NOT: x i1>
// UNIFORM: store <8 x i32>
// UNIFORM-NOT: x i1>
kernel void uniformBranch(global int* a, int n) {
  for (int i = 0; i < n; ++i) {
    if (i % 3 == 0) {
      a[i * 64 + get_local_id(0)] = i;
    }
  }
}

// A divergent loop runs while any lane does, on vectors.
// RUN(LOOP): --kernel divergentLoop --level x86-64-v3 --local 64 --schedule region.bundle=8x1x1
// LOOP: phi <8 x float>
// LOOP: fmul <8 x float>
// LOOP: bitcast <8 x i1> {{.*}} to i8
kernel void divergentLoop(global float* a) {
  float x = a[get_local_id(0)];
  while (x < 100.0f) {
    x *= 1.5f;
  }
  a[get_local_id(0)] = x;
}

// A bounds check is made once for a bundle, in scalars. Only the remainder is masked.
// RUN(BOUNDS): --kernel boundsCheck --level x86-64-v4 --local 64 --schedule region.bundle=16x2x1
// BOUNDS-LABEL: {{^}}bundle:
// BOUNDS-NOT: x i1>
// BOUNDS: label %holds
// BOUNDS-LABEL: {{^}}holds:
// BOUNDS-NOT: x i1>
// BOUNDS: store <16 x i32>
// RUN(UNGUESSED): --kernel boundsCheck --level x86-64-v4 --local 64 --schedule region.bundle=16x2x1 --disable guesses
// UNGUESSED-LABEL: {{^}}bundle:
// UNGUESSED: icmp {{.*}} <16 x i32>
kernel void boundsCheck(global int* a, int n) {
  const int i = get_global_id(0);
  if (i < n) {
    a[i] = 1;
  }
}

// In lock step, the lane that holds the lock would wait for the others for ever.
// RUN(LOCK): --kernel lock --level x86-64-v3 --local 64
// LOCK-NOT: <8 x
// LOCK: cmpxchg
// LOCK-NOT: <8 x
kernel void lock(volatile global int* held, global int* a) {
  while (atomic_cmpxchg(held, 0, 1) != 0) {
  }
  a[get_local_id(0)] = 1;
  atomic_xchg(held, 0);
}

// A loop that only retries is no lock: one lane wins each round.
// RUN(RETRY): --kernel addFloat --level x86-64-v3 --local 64 --schedule region.bundle=8x1x1
// RETRY: fadd <8 x float>
kernel void addFloat(volatile global int* sum, global const float* a) {
  int seen;
  do {
    seen = *sum;
  } while (atomic_cmpxchg(sum, seen, as_int(as_float(seen) + a[get_local_id(0)])) != seen);
}

// Nor is a warp's loop whose length does not depend on what it reads.
// RUN(WARP): --kernel warpMaximum --level x86-64-v3 --local 32
// WARP: load volatile <32 x i32>
kernel void warpMaximum(volatile local int* values, int limit) {
  const int lid = get_local_id(0);
  for (int distance = 1; distance <= limit; distance *= 2) {
    if (values[lid + distance] > values[lid]) {
      values[lid] = values[lid + distance];
    }
  }
}

// The mask of those that stay is made of the opposite comparisons.
// RUN(NEGATED): --kernel leaveEarly --level x86-64-v4 --local 16 --schedule region.bundle=16x1x1
// NEGATED-NOT: {{ or| xor}} <16 x i1>
// NEGATED: and <16 x i1>
// NEGATED-NOT: {{ or| xor}} <16 x i1>
// NEGATED: llvm.masked.store
kernel void leaveEarly(global int* out, global const int* a, global const int* b, local int* unmerged) {
  const size_t i = get_global_id(0);
  if ((a[i] > 5) | (b[i] > 7)) {
    return;
  }
  out[i] = 1;
}
