; RUN: --passes split-loads
; CHECK-COUNT-2: load float
define void @k(ptr addrspace(1) %a) {
  %point = load <4 x float>, ptr addrspace(1) %a
  %x = extractelement <4 x float> %point, i64 0
  %z = extractelement <4 x float> %point, i64 2
  %sum = fadd float %x, %z
  store float %sum, ptr addrspace(1) %a
  ret void
}
