; RUN: --passes contents,canonicalise --contents 0700000009000000
; CHECK: urem i32 %n, 9
define void @k(ptr addrspace(2) %shape, ptr addrspace(1) %out, i32 %n) {
  %second = getelementptr i32, ptr addrspace(2) %shape, i64 1
  %width = load i32, ptr addrspace(2) %second
  %column = urem i32 %n, %width
  store i32 %column, ptr addrspace(1) %out
  ret void
}

; A `const` can be cast away.
; RUN(WRITTEN): --passes contents --contents 07000000 --kernel writes
; WRITTEN: load i32, ptr addrspace(1) %count
define void @writes(ptr addrspace(1) %count) {
  %old = load i32, ptr addrspace(1) %count
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %count
  ret void
}
