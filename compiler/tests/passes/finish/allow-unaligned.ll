; RUN: --passes allow-unaligned
; CHECK: store <8 x float> zeroinitializer, ptr addrspace(1) %a, align {{4|8}}{{$}}
define void @k(ptr addrspace(1) %a) {
  store <8 x float> zeroinitializer, ptr addrspace(1) %a, align 32
  ret void
}
