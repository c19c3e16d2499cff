; RUN: --passes share-inductions --local 64 --print shapes
; CHECK: %distance = phi i32 [ 0, %entry ]{{.*}} lanes: uniform
; CHECK: add i32 %position.x, %distance {{.*}} lanes: stride 1
define void @k(ptr addrspace(1) %out, i32 %n, i32 %position.x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %position.x, %entry ], [ %next, %loop ]
  %round = phi i32 [ 0, %entry ], [ %rounds, %loop ]
  call void @__weft_barrier()
  store i32 %i, ptr addrspace(1) %out
  %next = sub i32 %i, %n
  %rounds = add i32 %round, 1
  %more = icmp slt i32 %rounds, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare void @__weft_barrier() convergent nounwind
