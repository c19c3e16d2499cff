; Those that wait on one side of a branch must catch up before the lanes exchange anything.
; RUN: --passes add-barriers --local 64
; CHECK-LABEL: join:
; CHECK: call void @__weft_scheduling_barrier()
; CHECK: call i32 @__weft_lane_shuffle
define void @k(ptr addrspace(1) %out, i32 %position.x) {
entry:
  %waits = icmp ult i32 %position.x, 3
  br i1 %waits, label %wait, label %join
wait:
  call void @__weft_scheduling_barrier()
  br label %join
join:
  %first = call i32 @__weft_lane_shuffle(i32 %position.x, i32 0)
  store i32 %first, ptr addrspace(1) %out
  ret void
}

declare void @__weft_scheduling_barrier() convergent nounwind
declare i32 @__weft_lane_shuffle(i32, i32) convergent nounwind
