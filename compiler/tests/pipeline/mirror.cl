// The kernel that docs/internals/architecture.md follows. If one of these has to change, so has that page.

// RUN(PREPARED): --local 64 --after prepared
// PREPARED: sub i32 63,
// PREPARED: @mirror.tile
// RUN(SIMPLIFIED): --local 64 --after simplified
// SIMPLIFIED: %localArena, i64 0
// SIMPLIFIED: xor i32 %position.x, 63
// RUN(SHAPES): --local 64 --after scheduled --print shapes
// SHAPES: xor i32 %position.x, 63 {{.*}} lanes: stride -1,
// SHAPES: lanes: stride -4 in 34 bits
// RUN(SPLIT): --local 64 --after split
// SPLIT-LABEL: define void @weft.region0(
// SPLIT: %contextArena, i64 %item
// SPLIT-LABEL: define void @weft.region1(
// SPLIT: %contextArena, i64 %item
// RUN(SCHEDULE): --local 64 --print schedule
// SCHEDULE: merge=0 scalarize=1 axes=xy prefetch=2048 {{.*}} region1.bundle=8x8x1 {{.*}} region2.bundle=8x4x1
// RUN(FINAL): --local 64 --schedule region.bundle=8x1x1
// FINAL: define void @weft.block.mirror(
// FINAL: llvm.prefetch
// FINAL-COUNT-2: store <8 x i32>
// FINAL: shufflevector {{.*}} <i32 7, i32 6,
kernel void mirror(global int* a) {
  local int tile[64];
  const int i = get_local_id(0);
  const int own = a[get_global_id(0)];
  tile[i] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  a[get_global_id(0)] = own + tile[63 - i];
}
