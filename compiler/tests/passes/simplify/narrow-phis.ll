; RUN: --passes narrow-phis
; CHECK-NOT: phi i64
; CHECK: phi i32
; CHECK-NOT: phi i64
define void @k(ptr addrspace(1) %out, i64 %first, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %first, %entry ], [ %next, %loop ]
  %low = trunc i64 %i to i32
  store i32 %low, ptr addrspace(1) %out
  %next = add i64 %i, 64
  %more = icmp ult i32 %low, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
