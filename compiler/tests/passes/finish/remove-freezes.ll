; RUN: --passes remove-freezes
; CHECK: store <8 x i32> %shifted
define void @k(ptr addrspace(1) %out, <8 x i32> %lanes) {
  %shifted = shl <8 x i32> %lanes, %lanes
  %frozen = freeze <8 x i32> %shifted
  store <8 x i32> %frozen, ptr addrspace(1) %out
  ret void
}
