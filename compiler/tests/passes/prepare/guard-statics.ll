; RUN: --passes guard-statics
; One work-item wins the guard, and publishes the value with it.
; CHECK: call i8 @weft.claim()
; CHECK: store i32 %n, ptr addrspace(1) @value
; CHECK: store atomic i8 1, ptr addrspace(1) @guard release
; CHECK: cmpxchg ptr addrspace(1) @guard
@value = addrspace(1) global i32 0
@guard = addrspace(1) global i8 0 "weft.guard"

define void @k(i32 %n) {
  %state = load i8, ptr addrspace(1) @guard
  %is.new = icmp eq i8 %state, 0
  br i1 %is.new, label %initialize, label %done
initialize:
  store i32 %n, ptr addrspace(1) @value
  store i8 1, ptr addrspace(1) @guard
  br label %done
done:
  ret void
}
