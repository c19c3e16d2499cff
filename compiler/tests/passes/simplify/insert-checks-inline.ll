; RUN: --passes insert-checks --purpose check
; A full variant makes a store to a shared buffer itself, ahead of its record, and asks the checker only if in doubt.
; CHECK-DAG: store i32 7, ptr addrspace(1) %place
; CHECK-DAG: store atomic i64 {{.*}} release
; CHECK-DAG: phi i1 [ true, %{{.*}} ], [ %{{.*}}, %doubt ]
define void @k(ptr addrspace(1) %out, i64 %i) {
  %place = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 7, ptr addrspace(1) %place
  ret void
}
