; RUN(CHOSEN): --passes number-loops,loop-tails --local 64 --print schedule
; CHOSEN: loop1.split=0
; RUN(GIVEN): --passes number-loops,loop-tails,separate-tails --local 64 --schedule loop1.split=1
; GIVEN-LABEL: done:
; GIVEN-NEXT: call void @__weft_scheduling_barrier()
define void @k(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @__weft_barrier()
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare void @__weft_barrier() convergent nounwind
