; RUN(AVX2): --passes split-at-barriers,choose-bundles,emit-tile --local 64 --schedule region.bundle=8x1x1
; AVX2: define void @weft.block.k(
; AVX2: llvm.masked.gather.v8f32
; AVX2: store <8 x float>
; RUN(NEON): --passes split-at-barriers,choose-bundles,emit-tile --local 64 --schedule region.bundle=4x1x1 --level armv8-a
; NEON: define void @weft.block.k(
; NEON-NOT: gather
; NEON-COUNT-4: load float
; NEON: store <4 x float>
; RUN(SCALAR): --passes split-at-barriers,choose-bundles,emit-tile,inline-regions --local 64 --scalar
; SCALAR: define void @weft.block.k(
; SCALAR-NOT: call
; SCALAR: store float
define void @k(ptr addrspace(1) %out, ptr addrspace(1) %table, i32 %position.x) {
  %index = xor i32 %position.x, 5
  %from = getelementptr float, ptr addrspace(1) %table, i32 %index
  %value = load float, ptr addrspace(1) %from
  %to = getelementptr float, ptr addrspace(1) %out, i32 %position.x
  store float %value, ptr addrspace(1) %to
  ret void
}
