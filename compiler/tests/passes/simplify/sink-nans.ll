; RUN: --passes sink-nans
; Only the store shows the bits.
; CHECK: %square = fmul float %sum, %sum
; CHECK-NEXT: [[SEEN:%.*]] = call float @llvm.canonicalize.f32(float %square)
; CHECK-NEXT: store float [[SEEN]]
define void @k(ptr addrspace(1) %out, float %x) {
  %sum = fadd float %x, 1.0
  %first = call float @llvm.canonicalize.f32(float %sum)
  %square = fmul float %first, %first
  %second = call float @llvm.canonicalize.f32(float %square)
  store float %second, ptr addrspace(1) %out
  ret void
}
