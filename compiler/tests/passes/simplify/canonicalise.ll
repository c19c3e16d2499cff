; RUN: --passes canonicalise
; CHECK: store i32 %n
define void @k(ptr addrspace(1) %out, i32 %n) {
  %more = add i32 %n, 5
  %same = sub i32 %more, 5
  store i32 %same, ptr addrspace(1) %out
  ret void
}
