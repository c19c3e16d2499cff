; RUN: --passes insert-checks --item --purpose check
; CHECK: icmp
; CHECK: call {{.*}}%checks
; CHECK: store i32 7
define void @k(ptr addrspace(1) %out, i64 %i) {
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 7, ptr addrspace(1) %place
  ret void
}
