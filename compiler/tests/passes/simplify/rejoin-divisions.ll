; RUN: --passes rejoin-divisions --local 64
; CHECK: [[WHOLE:%[0-9]+]] = zext i32 %position.x to i64
; CHECK-NEXT: mul i64 [[WHOLE]], 4
; CHECK: store float 1.0{{.*}}, ptr addrspace(1) %{{[0-9]+}},
; A padded tile has gaps between its rows.
; CHECK: store float 2.0{{.*}} %padded
define void @k(ptr addrspace(1) %tile, i32 %position.x) {
  %quotient = udiv i32 %position.x, 18
  %remainder = urem i32 %position.x, 18
  %row = zext i32 %quotient to i64
  %column = zext i32 %remainder to i64
  %tight = getelementptr [18 x float], ptr addrspace(1) %tile, i64 %row, i64 %column
  store float 1.0, ptr addrspace(1) %tight
  %padded = getelementptr [19 x float], ptr addrspace(1) %tile, i64 %row, i64 %column
  store float 2.0, ptr addrspace(1) %padded
  ret void
}
