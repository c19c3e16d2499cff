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

; Each element of a row is made from the one before, which unrolling keeps in a register.
; RUN(REREAD): --passes unroll --kernel reread --print schedule
; REREAD: fixed1.unroll=1
define void @reread(ptr addrspace(1) %row) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %from = getelementptr i32, ptr addrspace(1) %row, i64 %i
  %to = getelementptr i32, ptr addrspace(1) %row, i64 %next
  %old = load i32, ptr addrspace(1) %from
  %new = mul i32 %old, %old
  store i32 %new, ptr addrspace(1) %to
  %more = icmp ult i64 %next, 50
  br i1 %more, label %loop, label %done
done:
  ret void
}

; No iteration sees what another has stored: it reads its own element, and one far ahead.
; RUN(IN_PLACE): --passes unroll --kernel in_place --print schedule
; IN_PLACE: fixed1.unroll=0
define void @in_place(ptr addrspace(1) %row) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %place = getelementptr i32, ptr addrspace(1) %row, i64 %i
  %old = load i32, ptr addrspace(1) %place
  %ahead = getelementptr i32, ptr addrspace(1) %place, i64 50
  %other = load i32, ptr addrspace(1) %ahead
  %new = mul i32 %old, %other
  store i32 %new, ptr addrspace(1) %place
  %more = icmp ult i64 %next, 50
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The clamped column of each copy is the same in every row of the window.
; RUN(WINDOW): --passes unroll --kernel window --print schedule
; WINDOW: fixed1.unroll=1
define void @window(ptr addrspace(1) %image, i32 %position.x, i32 %width, i32 %height) {
entry:
  br label %row
row:
  %y = phi i32 [ 0, %entry ], [ %below, %latch ]
  %above = phi float [ 0.0, %entry ], [ %sum, %latch ]
  %start = mul i32 %y, %width
  br label %loop
loop:
  %i = phi i32 [ 0, %row ], [ %next, %loop ]
  %before = phi float [ %above, %row ], [ %sum, %loop ]
  %x = add i32 %position.x, %i
  %atLeast = call i32 @llvm.smax.i32(i32 %x, i32 0)
  %column = call i32 @llvm.smin.i32(i32 %atLeast, i32 %width)
  %index = add i32 %start, %column
  %place = getelementptr float, ptr addrspace(1) %image, i32 %index
  %pixel = load float, ptr addrspace(1) %place
  %square = fmul float %pixel, %pixel
  %cube = fmul float %square, %pixel
  %term = fdiv float %square, %cube
  %half = fmul float %before, 0.5
  %sum = fadd float %half, %term
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 7
  br i1 %more, label %loop, label %latch
latch:
  %below = add i32 %y, 1
  %goesOn = icmp ult i32 %below, %height
  br i1 %goesOn, label %row, label %end
end:
  store float %sum, ptr addrspace(1) %image
  ret void
}
