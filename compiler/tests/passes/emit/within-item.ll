; RUN: --passes split-at-barriers,choose-bundles,emit-tile,within-item --local 1
; CHECK: store <8 x float>
define void @k(ptr addrspace(1) %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr inbounds float, ptr addrspace(1) %a, i64 %i
  store float 1.0, ptr addrspace(1) %place
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
