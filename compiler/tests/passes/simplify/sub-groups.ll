; RUN(LANES): --passes sub-group-lanes,sub-groups-to-lanes --local 64
; LANES: call i32 @__weft_lane_shuffle(i32 %position.x, i32 3)
; Sub-groups of 8 do not lie within rows of 6, whatever the schedule wishes.
; RUN(UPRIGHT): --passes sub-group-lanes,lane-axis --local 1,32 --print schedule
; UPRIGHT: sub-group-lanes=1 axes=yz
; RUN(RAGGED): --passes sub-group-lanes --local 6,4 --schedule sub-group-lanes=1 --print schedule
; RAGGED: sub-group-lanes=0
; RUN(MEMORY): --passes sub-groups-to-memory --local 64
; MEMORY: store i32 %position.x, ptr addrspace(3)
; MEMORY: call void @__weft_sub_group_barrier()
; MEMORY: load i32, ptr addrspace(3)
; MEMORY: call void @__weft_sub_group_barrier()
define void @k(ptr addrspace(1) %out, i32 %position.x) {
  %third = call i32 @__weft_sub_group_shuffle(i32 %position.x, i32 3)
  store i32 %third, ptr addrspace(1) %out
  ret void
}

declare i32 @__weft_sub_group_shuffle(i32, i32) convergent nounwind
