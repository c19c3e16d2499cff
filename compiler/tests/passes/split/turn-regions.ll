; The first region is adjacent along y and the second along x. The last two have a value in common.
; RUN: --passes split-at-barriers,turn-regions --local 16,16 --print schedule
; CHECK: region1.turn=1 region2.turn=0{{$}}
; RUN(GIVEN): --passes split-at-barriers,turn-regions --local 16,16 --print schedule --schedule region.turn=1
; GIVEN: region1.turn=1 region2.turn=1{{$}}
define void @k(ptr addrspace(1) %a, i32 %position.x, i32 %position.y) {
  %across = getelementptr [16 x float], ptr addrspace(1) %a, i32 %position.x, i32 %position.y
  store float 1.0, ptr addrspace(1) %across
  call void @__weft_barrier()
  %along = getelementptr [16 x float], ptr addrspace(1) %a, i32 %position.y, i32 %position.x
  store float 2.0, ptr addrspace(1) %along
  call void @__weft_barrier()
  %kept = load float, ptr addrspace(1) %across
  call void @__weft_barrier()
  store float %kept, ptr addrspace(1) %along
  ret void
}

declare void @__weft_barrier() convergent nounwind
