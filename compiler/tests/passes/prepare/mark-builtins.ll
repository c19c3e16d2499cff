; RUN: --passes mark-builtins --item --purpose check
; CHECK: call void @weft.check.fence(i32 2)
; CHECK-NEXT: call void @_Z7barrierj(i32 2)
; CHECK-NEXT: call void @_Z9mem_fencej(i32 1)
define void @k() {
  call void @_Z7barrierj(i32 2)
  call void @_Z9mem_fencej(i32 1)
  ret void
}

declare void @_Z7barrierj(i32)
declare void @_Z9mem_fencej(i32)
