; RUN(SIZES): --passes apply-sizes --local 64 --values 7
; SIZES: add i32 64, %n
; RUN(VALUES): --passes constants --local 64 --values 7
; VALUES: add i32 %localSize.x{{.*}}, 7
define void @k(i32 %n, ptr addrspace(1) %out, i32 %localSize.x) {
  %sum = add i32 %localSize.x, %n
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
