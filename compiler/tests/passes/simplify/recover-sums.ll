; RUN: --passes recover-sums
; CHECK: %index = or disjoint i32 %high, %low
; CHECK: %overlapping = or i32 %index, %n
define void @k(ptr addrspace(1) %a, i32 %n, i32 %m) {
  %high = shl i32 %n, 3
  %low = and i32 %m, 7
  %index = or i32 %high, %low
  %overlapping = or i32 %index, %n
  %place = getelementptr i32, ptr addrspace(1) %a, i32 %overlapping
  store i32 0, ptr addrspace(1) %place
  ret void
}
