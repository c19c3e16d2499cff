; The address is recomputed, and what was loaded crosses in an array.
; RUN: --passes split-at-barriers --local 64
; CHECK-LABEL: define void @weft.region0(
; CHECK: getelementptr i32, ptr {{.*}}, i64 %item
; CHECK: store i32 %own
; CHECK-LABEL: define void @weft.region1(
; CHECK-DAG: getelementptr i32, ptr addrspace(1) %a, i32 %position.x
; CHECK-DAG: getelementptr i32, ptr {{.*}}, i64 %item
define void @k(ptr addrspace(1) %a, i32 %position.x) {
  %place = getelementptr i32, ptr addrspace(1) %a, i32 %position.x
  %own = load i32, ptr addrspace(1) %place
  call void @__weft_barrier()
  store i32 %own, ptr addrspace(1) %place
  ret void
}

declare void @__weft_barrier() convergent nounwind
