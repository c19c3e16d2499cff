; RUN(TESTED): --passes split-at-barriers,choose-bundles,emit-tile --local 64 --schedule region.bundle=8x1x1
; TESTED: define void @weft.block.k(
; TESTED: icmp ugt <8 x i64> {{.*}} splat (i64 281474976710655)
; TESTED-DAG: fadd <8 x double>
; TESTED-DAG: udiv <8 x i64>
; RUN(WIDE): --passes split-at-barriers,choose-bundles,emit-tile --local 64 --schedule region.bundle=8x1x1 --disable narrow-division
; WIDE-NOT: double
; WIDE: udiv <8 x i64>
define void @k(ptr addrspace(1) %a, i64 %n, i32 %position.x) {
  %place = getelementptr i64, ptr addrspace(1) %a, i32 %position.x
  %value = load i64, ptr addrspace(1) %place
  %quotient = udiv i64 %value, %n
  store i64 %quotient, ptr addrspace(1) %place
  ret void
}
