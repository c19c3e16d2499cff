; RUN: --passes bind-inputs
; CHECK: define void @weft.body(
; CHECK: [[ID:%.*]] = zext {{.*}}%globalId.y
; CHECK: store i64 [[ID]], ptr addrspace(1) %out
define void @k(ptr addrspace(1) %out) {
  %id = call i64 @__weft_global_id(i32 1)
  store i64 %id, ptr addrspace(1) %out
  ret void
}

declare i64 @__weft_global_id(i32) memory(none) nounwind
