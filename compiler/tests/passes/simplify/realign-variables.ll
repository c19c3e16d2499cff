; RUN: --passes realign-variables
; CHECK: alloca {{.*}}, align 128
; CHECK: 4095
define void @k(ptr addrspace(1) %out) {
  %page = alloca [16 x i32], align 4096
  %address = ptrtoint ptr %page to i64
  store i64 %address, ptr addrspace(1) %out
  ret void
}
