; RUN: --passes expand-half-signs --level armv8-a
; CHECK: or <4 x i16>
; CHECK: call float @llvm.copysign.f32
define void @k(ptr addrspace(1) %halves, ptr addrspace(1) %floats, <4 x half> %x, <4 x half> %y, float %a, float %b) {
  %half = call <4 x half> @llvm.copysign.v4f16(<4 x half> %x, <4 x half> %y)
  store <4 x half> %half, ptr addrspace(1) %halves
  %float = call float @llvm.copysign.f32(float %a, float %b)
  store float %float, ptr addrspace(1) %floats
  ret void
}
