; RUN: --passes narrow-accesses
; CHECK-NOT: store <4 x float>
; CHECK: store float %x
; CHECK-NOT: store
define void @k(ptr addrspace(1) %v, i32 %j, float %x) {
  %old = load <4 x float>, ptr addrspace(1) %v
  %new = insertelement <4 x float> %old, float %x, i32 %j
  store <4 x float> %new, ptr addrspace(1) %v
  ret void
}

; After a store that may overlap, writing the old components back is what the program asks for.
; RUN(CLOBBERED): --passes narrow-accesses --kernel clobbered
; CLOBBERED: store <4 x float> %new
define void @clobbered(ptr addrspace(1) %v, ptr addrspace(1) %other, float %x) {
  %old = load <4 x float>, ptr addrspace(1) %v
  store float 0.0, ptr addrspace(1) %other
  %new = insertelement <4 x float> %old, float %x, i32 1
  store <4 x float> %new, ptr addrspace(1) %v
  ret void
}
