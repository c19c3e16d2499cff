; RUN: --passes drop-arguments
; CHECK: call void @region(ptr addrspace(1) %out)
define void @k(ptr addrspace(1) %out, i32 %n) {
  call void @region(ptr addrspace(1) %out, i32 %n)
  ret void
}

define void @region(ptr addrspace(1) %out, i32 %unused) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
