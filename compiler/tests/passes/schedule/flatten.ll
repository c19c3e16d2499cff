; So short an inner loop would gain less than the outer one's masks cost.
; RUN(CHOSEN): --passes number-loops,flatten --local 64 --print schedule
; CHOSEN: loop2.flatten=0
; RUN(GIVEN): --passes number-loops,flatten,flatten-loops --local 64 --schedule loop.flatten=1
; GIVEN: br i1 %isWithin, label %inner, label %outer
define void @k(ptr addrspace(1) %out, i32 %n, i32 %position.x) {
entry:
  br label %outer
outer:
  %turn = phi i32 [ 0, %entry ], [ %turns, %after ]
  %seed = phi i32 [ %position.x, %entry ], [ %drawn, %after ]
  br label %inner
inner:
  %state = phi i32 [ %seed, %outer ], [ %scaled, %inner ]
  %scaled = mul i32 %state, 1664525
  %walks = icmp slt i32 %scaled, 0
  br i1 %walks, label %inner, label %after
after:
  %drawn = add i32 %scaled, %turn
  %turns = add i32 %turn, 1
  %more = icmp slt i32 %turns, %n
  br i1 %more, label %outer, label %done
done:
  store i32 %drawn, ptr addrspace(1) %out
  ret void
}
