; RUN: --passes narrow-comparisons
; CHECK: icmp ult i32 {{.*}}, %id
define void @k(ptr addrspace(1) %out, i32 %id) {
entry:
  %wide = zext i32 %id to i64
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %loop ]
  %is.below = icmp ult i64 %row, %wide
  store i1 %is.below, ptr addrspace(1) %out
  %next = add nuw nsw i64 %row, 1
  %more = icmp ult i64 %next, 20
  br i1 %more, label %loop, label %done
done:
  ret void
}
