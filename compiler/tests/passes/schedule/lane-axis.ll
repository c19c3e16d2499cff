; RUN: --passes lane-axis --local 16,16 --print schedule
; RUN: --passes lane-axis --local 16,16 --print schedule --level armv8-a
; CHECK: axes=yx
; RUN(GIVEN): --passes lane-axis --local 16,16 --print schedule --schedule axes=xz
; GIVEN: axes=xz
define void @k(ptr addrspace(1) %a, i32 %position.x, i32 %position.y) {
  %place = getelementptr [16 x float], ptr addrspace(1) %a, i32 %position.x, i32 %position.y
  store float 1.0, ptr addrspace(1) %place
  ret void
}
