; RUN: --passes expand-updates
; CHECK: [[LEAST:%.*]] = call float @llvm.minimumnum.f32
; CHECK: call float @llvm.canonicalize.f32(float [[LEAST]])
; CHECK: cmpxchg ptr addrspace(1) %least
define void @k(ptr addrspace(1) %least, float %x) {
  %old = atomicrmw fmin ptr addrspace(1) %least, float %x monotonic
  ret void
}
