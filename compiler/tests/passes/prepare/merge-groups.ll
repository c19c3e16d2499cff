; RUN(MERGED): --passes merge-groups --print schedule
; MERGED: merge=1
define void @k(ptr addrspace(1) %out) {
  %id = call i64 @__weft_global_id(i32 0)
  store i64 %id, ptr addrspace(1) %out
  ret void
}

; No schedule can merge groups that have a barrier.
; RUN(REFUSED): --passes merge-groups --print schedule --kernel waits --schedule merge=1
; REFUSED: merge=0
define void @waits() {
  call void @__weft_barrier()
  ret void
}

declare void @__weft_barrier() convergent nounwind
declare i64 @__weft_global_id(i32) memory(none) nounwind
