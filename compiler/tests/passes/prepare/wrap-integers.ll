; RUN: --passes wrap-integers
; CHECK: %hash = mul i32 %n, 374761393
define void @k(ptr addrspace(1) %out, i32 %n) {
  %hash = mul nsw i32 %n, 374761393
  store i32 %hash, ptr addrspace(1) %out
  ret void
}
