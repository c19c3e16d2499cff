; RUN: --passes canonicalise-nans
; Arithmetic gives the one NaN. A value that is only moved keeps its bits.
; CHECK: [[SUM:%.*]] = call float @llvm.canonicalize.f32(float %sum)
; CHECK: store float [[SUM]]
; CHECK-NEXT: store float %x
define void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, float %x) {
  %sum = fadd float %x, 1.0
  store float %sum, ptr addrspace(1) %a
  store float %x, ptr addrspace(1) %b
  ret void
}
