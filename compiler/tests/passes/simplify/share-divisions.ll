; RUN: --passes share-divisions
; CHECK: %quotient = sdiv i64 %a, %b
; CHECK: mul i64 %quotient, %b
; CHECK: %unsigned = urem i64 %a, %b
define void @k(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %remainder = srem i64 %a, %b
  %unsigned = urem i64 %a, %b
  %quotient = sdiv i64 %a, %b
  store volatile i64 %remainder, ptr addrspace(1) %out
  store volatile i64 %unsigned, ptr addrspace(1) %out
  store volatile i64 %quotient, ptr addrspace(1) %out
  ret void
}
