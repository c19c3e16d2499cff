; RUN: --passes scalarize,split-vectors
; CHECK: load <2 x float>
; CHECK-COUNT-2: fmul float
; CHECK: store <2 x float>
; RUN(WHOLE): --passes scalarize,split-vectors --schedule scalarize=0
; WHOLE: fmul <2 x float>
define void @k(ptr addrspace(1) %a) {
  %pair = load <2 x float>, ptr addrspace(1) %a
  %squares = fmul <2 x float> %pair, %pair
  store <2 x float> %squares, ptr addrspace(1) %a
  ret void
}
