; RUN: --passes unroll
; CHECK-COUNT-3: store i32
; CHECK-NEXT: ret void
; RUN(KEPT): --passes unroll --schedule fixed1.unroll=0
; KEPT: phi i32
define void @k(ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %i, ptr addrspace(1) %place
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A large array stays in memory if it lives through a loop that lanes leave at different times.
; RUN(DIVERGENT): --passes unroll --kernel carried --print schedule
; DIVERGENT: fixed1.unroll=0
; RUN(SCALAR): --passes unroll --kernel carried --print schedule --scalar
; SCALAR: fixed1.unroll=1
define void @carried(ptr addrspace(1) %out, i32 %position.x) {
entry:
  %sums = alloca [40 x i32]
  store i32 0, ptr %sums
  br label %round
round:
  %done = phi i32 [ 0, %entry ], [ %rounds, %latch ]
  br label %loop
loop:
  %i = phi i32 [ 0, %round ], [ %next, %loop ]
  %place = getelementptr i32, ptr %sums, i32 %i
  %old = load i32, ptr %place
  %new = add i32 %old, %done
  store i32 %new, ptr %place
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 40
  br i1 %more, label %loop, label %latch
latch:
  %rounds = add i32 %done, 1
  %goesOn = icmp ult i32 %rounds, %position.x
  br i1 %goesOn, label %round, label %end
end:
  %sum = load i32, ptr %sums
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
