; RUN(BRANCH): --passes apply-sizes --local 64 --print shapes --kernel branch
define void @branch(i32 %n, i32 %globalId.x) {
entry:
  %is.inside = icmp slt i32 %globalId.x, %n
; BRANCH: br i1 %is.inside{{.*}} divergent
  br i1 %is.inside, label %inside, label %join
; BRANCH: partial
inside:
  br label %join
; BRANCH: ; join
join:
; BRANCH: %chosen = {{.*}} lanes: likely stride 0
  %chosen = phi i32 [ 1, %inside ], [ 2, %entry ]
  ret void
}

; Nearly every bundle is on one side of such a bound.
; RUN(GUESS): --passes apply-sizes --local 64 --print shapes --kernel branch --schedule region.guesses=ranges
; GUESS: %is.inside = {{.*}} lanes: uniform, rows: uniform, guessed
; GUESS: %chosen = {{.*}} lanes: uniform

; Lanes agree on the count while they are in the loop, but leave it at different times.
; RUN(LOOP): --passes apply-sizes --local 64 --print shapes --kernel loop
define void @loop(ptr addrspace(1) %out, i32 %position.x) {
entry:
  br label %loop
loop:
; LOOP: %i = {{.*}} lanes: uniform
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %position.x
  br i1 %more, label %loop, label %done
done:
; LOOP: %last = {{.*}} lanes: likely stride 0
  %last = phi i32 [ %next, %loop ]
  store i32 %last, ptr addrspace(1) %out
  ret void
}
