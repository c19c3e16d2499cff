; RUN: --passes describe-needs,emit-item,keep-entry --item
; CHECK-NOT: define
; CHECK: define void @weft.item.k(
; CHECK: call void %{{.*}}(ptr %1)
; CHECK-NOT: define
define void @k() {
  call void @__weft_barrier()
  ret void
}

declare void @__weft_barrier() convergent nounwind
