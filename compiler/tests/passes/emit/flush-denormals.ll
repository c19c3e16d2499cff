; RUN: --passes emit-item,flush-denormals --item
; CHECK: define internal void @weft.flushing.k
; CHECK: define void @weft.item.k
; CHECK: {{ldmxcsr|set.fpcr}}
; CHECK-NEXT: call void @weft.flushing.k
; CHECK: {{ldmxcsr|set.fpcr}}
define void @k(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"weft.flushes_denormals", i32 1}
