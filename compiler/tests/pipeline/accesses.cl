// Each access takes the cheapest form that its addresses allow.

// RUN(CONTIGUOUS): --kernel contiguous --level x86-64-v3 --local 64 --global 1024 --schedule region.bundle=8x1x1
// CONTIGUOUS: load <8 x float>
// CONTIGUOUS: store <8 x float>
// RUN(WIDE): --kernel contiguous --level x86-64-v4 --local 64 --global 1024
// WIDE: load <16 x float>
kernel void contiguous(global float* a, global const float* b) { a[get_global_id(0)] = b[get_global_id(0) + 1]; }

// RUN(UNIFORM): --kernel uniform --level x86-64-v3 --local 64
// UNIFORM-NOT: masked.gather
// UNIFORM: load float,
// UNIFORM-NOT: masked.gather
kernel void uniform(global float* a, global const float* b) { a[get_global_id(0)] = b[get_group_id(0)]; }

// RUN(REVERSED): --kernel reversed --level x86-64-v3 --local 64 --schedule region.bundle=8x1x1
// REVERSED: [[LOADED:%[^ ]+]] = load <8 x float>
// REVERSED: shufflevector <8 x float> [[LOADED]], {{.*}} <i32 7, i32 6,
kernel void reversed(global float* a, global const float* b) { a[get_local_id(0)] = b[63 - get_local_id(0)]; }

// An unsigned index may wrap, but not without leaving a small buffer.
// RUN(UNSIGNED): --kernel unsignedIndex --level x86-64-v3 --local 64
// UNSIGNED-NOT: masked.gather
// UNSIGNED: load <8 x float>
// UNSIGNED-NOT: masked.gather
kernel void unsignedIndex(global float* a, global const float* b, uint start) {
  const uint i = get_local_id(0);
  a[i] = b[i + start];
}

// A byte wraps within any buffer, so the lanes are tested.
// RUN(BYTE): --kernel byteIndex --level x86-64-v3 --local 64 --schedule region.bundle=8x1x1
// BYTE: icmp ne <8 x i32>
// BYTE: load <8 x float>
kernel void byteIndex(global float* a, global const float* b, uchar start) {
  a[get_local_id(0)] = b[(uchar)(get_local_id(0) + start)];
}

// RUN(MASKED): --kernel masked --level x86-64-v4 --local 64 --disable all-lanes
// MASKED: call void @llvm.masked.store.v16f32
kernel void masked(global float* a, global const int* wanted) {
  if (wanted[get_local_id(0)]) {
    a[get_local_id(0)] = 1.0f;
  }
}

// The next tile is fetched while this one is worked on.
// RUN(PREFETCH): --kernel tiles --level x86-64-v3 --local 64 --schedule region.bundle=8x2x1
// PREFETCH: [[AHEAD:%[^ ]+]] = getelementptr i8, {{.*}}, i64 4000
// PREFETCH: llvm.prefetch{{.*}}[[AHEAD]]
// RUN(UNFETCHED): --kernel tiles --level x86-64-v3 --local 64 --disable prefetch
// UNFETCHED-NOT: llvm.prefetch
// UNFETCHED: load <8 x float>
// UNFETCHED-NOT: llvm.prefetch
kernel void tiles(global float* a, global const float* b, local float* tile, int n) {
  for (int i = 0; i < n; ++i) {
    tile[get_local_id(0)] = b[i * 1000 + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[get_local_id(0)] += tile[63 - get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// Each of the two streams is fetched once, in a launch that is too large for the cache.
// RUN(STREAMS): --kernel streams --level x86-64-v4 --local 64 --global 1048576 --schedule region.bundle=16x1x1
// STREAMS-COUNT-2: call void @llvm.prefetch
// STREAMS-NOT: call void @llvm.prefetch
// STREAMS: store <16 x float>
// RUN(CACHED): --kernel streams --level x86-64-v4 --local 64 --global 4096 --schedule region.bundle=16x1x1
// CACHED-NOT: llvm.prefetch
// CACHED: store <16 x float>
// CACHED-NOT: llvm.prefetch
kernel void streams(global float* a, global const float* b) {
  const size_t i = get_global_id(0);
  a[i] = b[i] + b[i + 1] + b[i + 2];
}

// A vector that reaches into the next row of a tile is two runs.
// RUN(TWORUNS): --kernel fillTile --level x86-64-v4 --local 64 --schedule region.bundle=16x1x1
// TWORUNS-COUNT-2: call <16 x float> @llvm.masked.load
kernel void fillTile(local float* tile, global const float* image) {
  const int i = get_local_id(0);
  tile[i] = image[i / 18 * 1000 + i % 18];
}

// LLVM writes these sums as `or`, and forgets that they are sums when it regroups them.
// RUN(SUMS): --kernel fields --level x86-64-v3 --local 8 --after simplified --disable unroll
// SUMS-NOT: or i32
// SUMS: or disjoint i32
// SUMS-NOT: or i32
kernel void fields(global float* a) {
  for (int k = 0; k < 4; ++k) {
    a[((int)get_group_id(0) * 4 + k) * 8 + (int)get_local_id(0)] = k;
  }
}

// Each lane stores its four rows at once.
// RUN(TRANSPOSED): --kernel transpose --level x86-64-v3 --local 16,16 --schedule region.bundle=8x1x4 --disable lane-axis
// TRANSPOSED-COUNT-8: store <4 x float>
kernel void transpose(global float* a, global const float* b) {
  a[get_local_id(0) * 100 + get_local_id(1)] = b[get_local_id(1) * 100 + get_local_id(0)];
}

// The places in a variable of more than 1 GiB are not told apart by 32 bits.
// RUN(HUGE): --kernel huge --level x86-64-v4 --local 16 --schedule region.bundle=16x1x1 --options=-cl-std=CL3.0
// HUGE-NOT: trunc {{.*}} to <16 x i32>
// HUGE: llvm.masked.gather
#if __OPENCL_C_VERSION__ >= 300
global int vast[1 << 30];
kernel void huge(global int* values, global const ulong* places) {
  values[get_global_id(0)] = vast[places[get_global_id(0)]];
}
#endif

// Under a mask, a short vector is gathered and scattered as one word.
// RUN(SHORT): --kernel pairs --level x86-64-v4 --local 64 --schedule region.bundle=16x1x1 --disable all-lanes,whole-vectors
// SHORT: llvm.masked.gather.v16i64
// SHORT: llvm.masked.scatter.v16i64
kernel void pairs(global float2* points, global const int* places) {
  const int place = places[get_global_id(0)];
  if (place >= 0) {
    points[place] = points[place].yx;
  }
}

// A vector with no active lane passes for a run, which must not start wherever its first lane points.
// RUN(IDLE): --kernel idle --level x86-64-v4 --local 64 --schedule region.bundle=16x2x1 --disable all-lanes
// IDLE: [[SCRATCH:%[^ ]+]] = addrspacecast ptr %scratch to
// IDLE: [[START:%[^ ]+]] = select i1 {{.*}} [[SCRATCH]]
// IDLE: llvm.masked.load.v16f32.p1(ptr addrspace(1) {{.*}}[[START]],
kernel void idle(global float* out, global const float* in, global const int* places, int first) {
  if (out[get_global_id(0)] > 0) {
    out[get_global_id(0)] = in[places[get_global_id(0)] - first];
  }
}
