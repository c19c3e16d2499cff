; A warp that spans rows is not one vector, so the group waits instead.
; RUN(ROWS): --passes keep-warps-in-step --local 8,8
; ROWS: store i32
; ROWS-NEXT: call void @__weft_scheduling_barrier()
; ROWS: load i32
; RUN(LANES): --passes keep-warps-in-step --local 64
; LANES-NOT: barrier
; LANES: ret void
define void @k(ptr addrspace(3) %shared, i32 %position.x, i32 %position.y) {
  %own = getelementptr [8 x i32], ptr addrspace(3) %shared, i32 %position.y, i32 %position.x
  store volatile i32 %position.x, ptr addrspace(3) %own
  %beside = getelementptr i32, ptr addrspace(3) %own, i32 1
  %seen = load volatile i32, ptr addrspace(3) %beside
  ret void
}
