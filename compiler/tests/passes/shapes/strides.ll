; RUN: --passes apply-sizes --local 64,4 --print shapes
define void @k(ptr addrspace(1) %table, i32 %n, i32 %position.x, i32 %position.y) {
; CHECK: %square = {{.*}} lanes: uniform, rows: uniform
  %square = mul i32 %n, %n
; CHECK: %row = {{.*}} lanes: uniform, rows: stride 100
  %row = mul i32 %position.y, 100
; CHECK: %backwards = {{.*}} lanes: stride -1, rows: stride 100
  %backwards = sub i32 %row, %position.x
; CHECK: %scaled = {{.*}} lanes: varying, rows: uniform
  %scaled = mul i32 %position.x, %n
; CHECK: %shifted = {{.*}} lanes: stride 1, rows: uniform
  %shifted = add i32 %position.x, %n
; It may have wrapped.
; CHECK: %wide = {{.*}} lanes: stride 1 in 32 bits
  %wide = zext i32 %shifted to i64
; CHECK: %byte = {{.*}} lanes: stride 1 in 8 bits
  %byte = and i32 %shifted, 255
; CHECK: %clamped = {{.*}} lanes: likely stride 1
  %clamped = call i32 @llvm.smin.i32(i32 %shifted, i32 50)
; CHECK: %place = {{.*}} lanes: stride 4 in 3{{[2-4]}} bits
  %place = getelementptr i32, ptr addrspace(1) %table, i64 %wide
; CHECK: %loaded = {{.*}} lanes: varying, rows: uniform
  %loaded = load i32, ptr addrspace(1) %place
; CHECK: %ticket = {{.*}} lanes: varying, rows: varying
  %ticket = atomicrmw add ptr addrspace(1) %table, i32 1 monotonic
  ret void
}
