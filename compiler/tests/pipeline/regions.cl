// The sum crosses the barriers in an array, the counter as one value, and the index is recomputed.
// RUN(SPLIT): --kernel rotateAndSum --level x86-64-v3 --local 64 --after split
// SPLIT-LABEL: define void @weft.region0(
// SPLIT-NOT: __weft_barrier
// SPLIT-LABEL: define void @weft.region1(
// SPLIT-NOT: load i32, ptr %
// SPLIT: load float, ptr %
// SPLIT-NOT: load i32, ptr %
// SPLIT-LABEL: define void @weft.region2(
// RUN(ITEM): --kernel rotateAndSum --level x86-64-v3 --item
// ITEM-LABEL: define void @weft.item.rotateAndSum(
// ITEM-COUNT-2: call void %{{.*}}(ptr %1)
// RUN(SCALAR): --kernel rotateAndSum --level x86-64-v3 --local 64 --scalar
// SCALAR-LABEL: define void @weft.block.rotateAndSum(
// SCALAR-NOT: x float>
kernel void rotateAndSum(global float* a, int n) {
  local float tile[64];
  const int lid = get_local_id(0);
  float sum = 0.0f;
  for (int i = lid; n > 0; i += 64, --n) {
    tile[lid] = a[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += tile[63 - lid];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  a[lid] = sum;
}

// RUN(TOGETHER): --kernel gridStride --level x86-64-v3 --local 256 --after scheduled
// TOGETHER: call void @__weft_scheduling_barrier()
// RUN(APART): --kernel gridStride --level x86-64-v3 --local 256 --after scheduled --disable lock-step
// APART-NOT: barrier
// APART: fadd
// APART-NOT: barrier
kernel void gridStride(global float* sums, global const float* a, uint n) {
  float sum = 0.0f;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
    sum += a[i];
  }
  sums[get_global_id(0)] = sum;
}

// With a uniform index, interleaved private arrays are read a vector at a time.
// RUN(PRIVATE): --kernel privateArray --level x86-64-v3 --local 64
// PRIVATE-NOT: {{masked.gather|alloca}}
// PRIVATE: load <8 x float>, ptr %
// PRIVATE-NOT: masked.gather
kernel void privateArray(global float* a, int n, int chosen) {
  float own[200];
  for (int i = 0; i < n; ++i) {
    own[i] = i * get_local_id(0);
  }
  a[get_local_id(0)] = own[chosen];
}

// An index into interleaved arrays is worked out in 32 bits, without vectors of pointers.
// RUN(NARROW): --kernel twoTables --level x86-64-v3 --local 64 --schedule region.bundle=16x2x1 --disable unroll
// NARROW-NOT: ptrtoint <
// NARROW: urem <16 x i32>
// NARROW-NOT: ptrtoint <
kernel void twoTables(global double* a, int n) {
  int small[12];
  double large[12];
  for (int i = 0; i < n; ++i) {
    small[i] = a[i];
    large[i] = a[i + 1];
  }
  const uint place = (uint)get_global_id(0) % 12;
  a[get_global_id(0) + 64] = small[place] + large[place];
}

// Within a loop of differing length, the group does not step together.
// RUN(TRIANGLE): --kernel triangle --level x86-64-v4 --local 256 --global 1024 --distinct --after scheduled
// TRIANGLE-NOT: barrier
// TRIANGLE: ret void
kernel void triangle(global float* products, global const float* columns) {
  const int first = get_global_id(0);
  for (int second = first; second < 1024; ++second) {
    for (int row = 0; row < 1024; ++row) {
      products[first * 1024 + second] += columns[row * 1024 + first] * columns[row * 1024 + second];
    }
  }
}

// The rows of a sparse matrix are walked in the order of memory.
// RUN(HEAVY): --kernel sparse --local 128 --global 16384 --print schedule
// HEAVY: loop1.strip=1
kernel void sparse(global float* sums, global const int* starts, global const float* values, int rows) {
  for (int row = get_global_id(0); row < rows; row += get_global_size(0)) {
    float sum = 0;
    for (int at = starts[row]; at < starts[row + 1]; ++at) {
      sum += values[at];
    }
    sums[row] = sum;
  }
}

// Behind a bounds check too, no region holds a copy of all the later ones: the first never gets to the last step.
// RUN(ROW): --kernel rowOfBarriers --after split
// ROW-LABEL: define void @weft.region0(
// ROW: %steps, i64 4
// ROW-NOT: %steps, i64 48
// ROW-LABEL: define void @weft.region1(
#define MAYBE(n) if (steps[n]) { barrier(CLK_GLOBAL_MEM_FENCE); a[get_global_id(0)] += n; }
kernel void rowOfBarriers(global int* a, constant int* steps, int count) {
  if (get_global_id(0) >= count) {
    return;
  }
  MAYBE(1) MAYBE(2) MAYBE(3) MAYBE(4) MAYBE(5) MAYBE(6) MAYBE(7) MAYBE(8) MAYBE(9) MAYBE(10) MAYBE(11) MAYBE(12)
  barrier(CLK_GLOBAL_MEM_FENCE);
}

// However many loops a schedule asks strips for, only so many get them.
// RUN(MANY): --kernel columns --local 64 --print schedule --schedule fixed.unroll=1,loop.strip=8
// MANY-COUNT-16: strip=8
// MANY-NOT: strip=8
kernel void columns(global float* sums, global const float* a, int rows) {
  for (int column = 0; column < 20; ++column) {
    for (int row = 0; row < rows; ++row) {
      sums[get_global_id(0)] += a[row * 2000 + column * 64 + get_global_id(0)];
    }
  }
}
