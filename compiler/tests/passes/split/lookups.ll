; RUN: --passes split-at-barriers,tables,windows --local 64 --level x86-64-v4
; CHECK: define void @weft.region0
; CHECK: %key = load {{.*}} !weft.window
; CHECK: %value = load {{.*}} !weft.table
; CHECK: %result = load {{.*}}, align 4{{$}}
; CHECK: %changing = load {{.*}}, align 4{{$}}
define void @k(ptr addrspace(1) %table, ptr addrspace(1) %row, ptr addrspace(1) %out, i32 %position.x) {
  %half = lshr i32 %position.x, 2
  %shared = getelementptr i32, ptr addrspace(1) %row, i32 %half
  %key = load i32, ptr addrspace(1) %shared
  %index = and i32 %key, 63
  %entry = getelementptr i32, ptr addrspace(1) %table, i32 %index
  %value = load i32, ptr addrspace(1) %entry
  %anywhere = getelementptr i32, ptr addrspace(1) %table, i32 %value
  %result = load i32, ptr addrspace(1) %anywhere
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %position.x
  store i32 %result, ptr addrspace(1) %place
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %index
  %changing = load i32, ptr addrspace(1) %own
  store i32 %changing, ptr addrspace(1) %place
  ret void
}
