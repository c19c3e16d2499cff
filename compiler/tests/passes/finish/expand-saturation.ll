; RUN(X86): --passes expand-saturation
; X86: fptosi <4 x float>
; Arm's own conversion saturates.
; RUN(ARM): --passes expand-saturation --level armv8-a
; ARM: call <4 x i32> @llvm.fptosi.sat
define void @k(ptr addrspace(1) %out, <4 x float> %x) {
  %whole = call <4 x i32> @llvm.fptosi.sat.v4i32.v4f32(<4 x float> %x)
  store <4 x i32> %whole, ptr addrspace(1) %out
  ret void
}
