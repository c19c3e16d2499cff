; A checked kernel stays a tile only if its whole group comes to each barrier, and waits nowhere else.
; RUN: --passes checked-form --purpose check --print form --kernel together
; RUN(FIBERS): --passes checked-form --purpose check --print form --kernel apart
; RUN(FIBERS): --passes checked-form --purpose check --print form --kernel meeting
; CHECK: as asked
; FIBERS: fibers
declare void @__weft_barrier() convergent nounwind
declare void @__weft_sub_group_barrier() convergent nounwind

define void @together(i1 %waits) {
entry:
  br i1 %waits, label %wait, label %end
wait:
  call void @__weft_barrier()
  br label %end
end:
  ret void
}

define void @apart(i32 %position.x) {
entry:
  %waits = icmp eq i32 %position.x, 0
  br i1 %waits, label %wait, label %end
wait:
  call void @__weft_barrier()
  br label %end
end:
  ret void
}

define void @meeting() {
  call void @__weft_sub_group_barrier()
  ret void
}
