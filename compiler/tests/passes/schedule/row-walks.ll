; RUN(CHOSEN): --passes number-loops,row-walks --local 64 --print schedule
; CHOSEN: loop1.unroll=8
; RUN(GIVEN): --passes number-loops,row-walks,unroll-partly --local 64 --schedule loop1.unroll=2
; GIVEN-COUNT-2: store float
; GIVEN-NOT: store float
define void @rows(ptr addrspace(1) %a, i32 %position.x) {
entry:
  br label %loop
loop:
  %column = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr [1000 x float], ptr addrspace(1) %a, i32 %position.x, i32 %column
  store float 1.0, ptr addrspace(1) %place
  %next = add i32 %column, 1
  %more = icmp slt i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}
