; RUN: --passes insert-checks --item --quick --purpose check
; The checker is asked about a shared buffer, and not about a private variable at a known offset.
; CHECK: call i8
; CHECK: %[[PLACE:.*]] = select {{.*}} ptr addrspace(1) %place
; CHECK-NEXT: store i32 7, ptr addrspace(1) %[[PLACE]]
; CHECK-NOT: call i8
define void @k(ptr addrspace(1) %out, i64 %i) {
  %own = alloca [4 x i32]
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 7, ptr addrspace(1) %place
  store volatile i32 8, ptr %own
  ret void
}
