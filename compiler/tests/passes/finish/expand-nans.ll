; RUN: --passes expand-nans
; RUN: --passes expand-nans --level armv8-a
; CHECK: fcmp {{uno|ord}} <4 x float> %x
; CHECK: select {{.*}}{{0x7FF8000000000000|2143289344}}
define void @k(ptr addrspace(1) %out, <4 x float> %x) {
  %seen = call <4 x float> @llvm.canonicalize.v4f32(<4 x float> %x)
  store <4 x float> %seen, ptr addrspace(1) %out
  ret void
}
