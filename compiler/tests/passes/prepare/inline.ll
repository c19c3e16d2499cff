; RUN: --passes inline
; CHECK-NOT: call
; CHECK: store i32 49
; CHECK-NOT: define
define void @k(ptr addrspace(1) %out) {
  %value = call i32 @square(i32 7)
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define i32 @square(i32 %n) {
  %product = mul i32 %n, %n
  ret i32 %product
}
