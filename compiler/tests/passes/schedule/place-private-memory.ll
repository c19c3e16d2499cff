; RUN(BUNDLE): --passes interleave,place-private-memory --local 64 --kernel within
; BUNDLE: getelementptr {{.*}}%slotArena
; BUNDLE: mul {{.*}}%slotCount
define void @within(ptr addrspace(1) %out, i32 %i, i32 %j) {
  %array = alloca [100 x i32]
  %written = getelementptr i32, ptr %array, i32 %i
  store i32 7, ptr %written
  %read = getelementptr i32, ptr %array, i32 %j
  %value = load i32, ptr %read
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; RUN(TILE): --passes place-private-memory --local 64 --kernel across
; TILE: getelementptr {{.*}}%contextArena
define void @across(ptr addrspace(1) %out, i32 %i, i32 %j) {
  %array = alloca [100 x i32]
  %written = getelementptr i32, ptr %array, i32 %i
  store i32 7, ptr %written
  call void @__weft_barrier()
  %read = getelementptr i32, ptr %array, i32 %j
  %value = load i32, ptr %read
  store i32 %value, ptr addrspace(1) %out
  ret void
}

declare void @__weft_barrier() convergent nounwind
