; RUN: --passes settle-volatile
; CHECK-NOT: volatile
; CHECK: llvm.arithmetic.fence
; CHECK: store volatile float {{.*}}, ptr addrspace(1) %out
define void @k(ptr addrspace(1) %out, float %a, float %b) {
  %t = alloca float
  %sum = fadd fast float %a, %b
  store volatile float %sum, ptr %t
  %rounded = load volatile float, ptr %t
  %lost = fsub fast float %rounded, %a
  store volatile float %lost, ptr addrspace(1) %out
  ret void
}
