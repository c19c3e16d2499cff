; RUN: --passes merge-inductions
; CHECK: %iteration = phi i64 [ 0, %entry ]
; CHECK-NOT: phi
; CHECK: [[BYTES:%.*]] = mul i64 %iteration, 16
; CHECK: [[AT:%.*]] = getelementptr i8, ptr addrspace(1) %a, i64 [[BYTES]]
; CHECK: store i32 {{.*}}, ptr addrspace(1) [[AT]]
define void @k(ptr addrspace(1) %a, i32 %n) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %at = phi ptr addrspace(1) [ %a, %entry ], [ %further, %loop ]
  store i32 %left, ptr addrspace(1) %at
  %further = getelementptr i32, ptr addrspace(1) %at, i64 4
  %fewer = sub i32 %left, 1
  %more = icmp ne i32 %fewer, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
