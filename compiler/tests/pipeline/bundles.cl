// Rows share the loads of what does not depend on y.
// RUN(ROWS): --kernel product --level x86-64-v3 --local 16,16 --schedule region.bundle=8x1x4 --disable lock-step
// ROWS: load <8 x float>
// ROWS-NOT: load <8 x float>
// ROWS-COUNT-4: call <8 x float> @llvm.fma
// RUN(NOFMA): --kernel product --level x86-64-v2 --local 16,16
// NOFMA-NOT: {{llvm.fma|llvm.fmuladd}}
// NOFMA: fmul <4 x float>
kernel void product(global float* c, global const float* a, global const float* b, int n) {
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  float sum = 0.0f;
  for (int k = 0; k < n; ++k) {
    sum += a[y * n + k] * b[k * n + x];
  }
  c[y * n + x] = sum;
}

// Lanes run along y where that is the axis on which memory is adjacent.
// RUN(AXIS): --kernel rowMajor --level x86-64-v3 --local 16,16
// AXIS: store <8 x float>
kernel void rowMajor(global float* a) { a[get_local_id(0) * 16 + get_local_id(1)] = 1.0f; }

// The sum stays in a register only if the launch shows that the buffers are distinct.
// RUN(DISTINCT): --kernel accumulate --level x86-64-v3 --local 64 --distinct --after simplified
// DISTINCT: phi float
// RUN(OVERLAPPING): --kernel accumulate --level x86-64-v3 --local 64 --after simplified
// OVERLAPPING: fadd
// OVERLAPPING-NEXT: canonicalize
// OVERLAPPING-NEXT: store float
kernel void accumulate(global float* sums, global const float* a, int n) {
  for (int i = 0; i < n; ++i) {
    sums[get_global_id(0)] += a[i];
  }
}

// A bundle's updates of one address are one update.
// RUN(COMBINED): --kernel count --level x86-64-v3 --local 64 --schedule region.bundle=8x2x1
// COMBINED: llvm.vector.reduce.add
// COMBINED: atomicrmw add
// COMBINED-NOT: atomicrmw
kernel void count(global int* total, global const int* a) { atomic_add(total, a[get_local_id(0)]); }

// RUN(PLAIN): --kernel countLocally --level x86-64-v3 --local 64
// PLAIN-NOT: atomicrmw
// PLAIN: store i32 {{.*}}, ptr addrspace(3)
// PLAIN-NOT: atomicrmw
// RUN(THREADS): --kernel countLocally --level x86-64-v3 --item
// THREADS: atomicrmw add
kernel void countLocally(local int* bins, global const uchar* a) { atomic_inc(&bins[a[get_local_id(0)]]); }

// A work-item that is alone in its launch has its own loop vectorized.
// RUN(WITHIN): --kernel alone --level x86-64-v3 --local 1 --global 1 --distinct
// WITHIN: fmul <8 x float>
kernel void alone(global float* a, int n) {
  for (int i = 0; i < n; ++i) {
    a[i] *= 3.0f;
  }
}

// Rows that share their cache sets are not walked many at a time.
// RUN(CONFLICTS): --kernel walkRows --level x86-64-v4 --local 256 --global 4096 --distinct --after emitted
// CONFLICTS: region0.{{8|16}}x1x1
kernel void walkRows(global float* sums, global const float* matrix, global const float* vector) {
  const int row = get_global_id(0);
  for (int column = 0; column < 4096; ++column) {
    sums[row] += matrix[row * 4096 + column] * vector[column];
  }
}

// A loop of differing length gets a bundle that is closer to a square.
// RUN(SQUARE): --kernel escape --level x86-64-v4 --local 16,16 --global 1024,1024 --after emitted
// SQUARE: region0.16x{{1|2}}x{{2|4}}
kernel void escape(global int* steps) {
  const float2 start = (float2)(get_global_id(0), get_global_id(1)) / 512;
  float2 z = 0;
  int step = 0;
  for (; step < 256 && z.x * z.x + z.y * z.y < 4; ++step) {
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + start;
  }
  steps[get_global_id(1) * 1024 + get_global_id(0)] = step;
}

// Only the lanes of one sub-group read neighbours.
// RUN(WALK): --kernel rowSums --level x86-64-v4 --local 64 --options -cl-std=CL3.0 --print schedule
// WALK: region1.bundle=8x1x1
kernel void rowSums(global const float* rows, global float* sums, uint length) {
  const uint row = get_group_id(0) * get_num_sub_groups() + get_sub_group_id();
  float sum = 0;
  for (uint column = get_sub_group_local_id(); column < length; column += get_max_sub_group_size()) {
    sum += rows[row * length + column];
  }
  sums[row] = sub_group_reduce_add(sum);
}
