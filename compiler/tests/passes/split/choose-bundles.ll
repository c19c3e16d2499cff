; RUN(AVX512): --passes split-at-barriers,choose-bundles --local 64 --print schedule --level x86-64-v4
; AVX512: region1.bundle=16x
; RUN(NEON): --passes split-at-barriers,choose-bundles --local 64 --print schedule --level armv8-a
; NEON: region1.bundle=4x
; RUN(MASKS): --passes split-at-barriers,choose-bundles,skip-blocks,all-lanes --local 64 --print schedule --schedule region.skip=99
; MASKS: region1.skip=99 region1.unmasked=6000
define void @k(ptr addrspace(1) %a, i32 %position.x) {
  %place = getelementptr i32, ptr addrspace(1) %a, i32 %position.x
  store i32 %position.x, ptr addrspace(1) %place
  ret void
}

; Nothing says that this loop does not wait for another lane, so no schedule can make it a vector.
; RUN(WAITS): --passes split-at-barriers,choose-bundles --local 64 --print schedule --kernel polls --schedule region.bundle=8x1x1
; WAITS: region1.bundle=1x1x1
define void @polls(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %is.set = load volatile i1, ptr addrspace(1) %flag
  br i1 %is.set, label %done, label %loop
done:
  ret void
}
