; RUN: --passes separate-bounds
; CHECK-DAG: icmp ult i32 %x, 1024
; CHECK-DAG: icmp ult i32 %y, 1024
define void @k(ptr addrspace(1) %out, i32 %x, i32 %y) {
  %both = or i32 %x, %y
  %is.inside = icmp ult i32 %both, 1024
  store i1 %is.inside, ptr addrspace(1) %out
  ret void
}
