; RUN(EVEN): --passes apply-sizes,even-trips --kernel k --local 128
; EVEN: icmp ne i32 %trip, 3
; In a larger group some make a trip fewer.
; RUN(UNEVEN): --passes apply-sizes,even-trips --kernel k --local 129
; UNEVEN-NOT: %trip
; UNEVEN: br i1 %more
define void @k(ptr addrspace(3) %tile, i32 %position.x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %position.x, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(3) %tile, i32 %i
  store i32 0, ptr addrspace(3) %place
  %next = add nuw nsw i32 %i, 128
  %more = icmp ult i32 %i, 384
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Each work-item has a stretch of its own, and all stretches are equally long.
; RUN(STRETCH): --passes even-trips --kernel stretch
; STRETCH: icmp ne i32 %trip, 7
define void @stretch(ptr addrspace(3) %tile, i32 %position.x) {
entry:
  %start = mul i32 %position.x, %position.x
  %end = add i32 %start, 8
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(3) %tile, i32 %i
  store i32 0, ptr addrspace(3) %place
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}
