; RUN: --passes tidy
; CHECK-NOT: alloca
; CHECK: store i32 %n, ptr addrspace(1) %out
define void @k(ptr addrspace(1) %out, i32 %n) {
  %variable = alloca i32
  store i32 %n, ptr %variable
  %same = load i32, ptr %variable
  store i32 %same, ptr addrspace(1) %out
  ret void
}
