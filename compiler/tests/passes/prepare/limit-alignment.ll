; RUN: --passes limit-alignment
; CHECK: @k(ptr addrspace(1) %page, ptr addrspace(1) align 16 %vector)
define void @k(ptr addrspace(1) align 4096 %page, ptr addrspace(1) align 16 %vector) {
  ret void
}
