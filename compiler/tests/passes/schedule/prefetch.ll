; RUN(STREAM): --passes prefetch,mark-prefetches --global 1048576 --kernel stream
; STREAM: store float {{.*}} !weft.prefetch [[LEAD:![0-9]+]]
; STREAM: [[LEAD]] = !{i64 2048}
; RUN(CACHED): --passes prefetch --global 1024 --kernel stream --print schedule
; CACHED: prefetch=0
define void @stream(ptr addrspace(1) %a, i32 %globalId.x) {
  %place = getelementptr float, ptr addrspace(1) %a, i32 %globalId.x
  store float 1.0, ptr addrspace(1) %place
  ret void
}

; A loop that mostly computes fetches one strip ahead, however long that is.
; RUN(STRIP): --passes number-loops,lock-step,strip-mine,prefetch --local 256 --kernel columns --schedule loop1.strip=5 --print schedule
; STRIP: loop1.strip=5 loop1.prefetch=5
define void @columns(ptr addrspace(1) %a, i32 %n, i32 %position.x) {
entry:
  br label %loop
loop:
  %row = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr [1000 x i32], ptr addrspace(1) %a, i32 %row, i32 %position.x
  %square = mul i32 %row, %row
  %cube = mul i32 %square, %row
  %sum = add i32 %cube, %square
  store i32 %sum, ptr addrspace(1) %place
  %next = add i32 %row, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A group of 256 shares out one run, but one of 128 leaves gaps.
; RUN(SHARED): --passes number-loops,prefetch,mark-prefetches --local 256 --kernel segments
; SHARED: store i32 {{.*}} !weft.prefetch [[AHEAD:![0-9]+]]
; SHARED: [[AHEAD]] = !{i64 8192}
; RUN(GAPS): --passes number-loops,prefetch,mark-prefetches --local 128 --kernel segments
; GAPS: store i32 {{.*}}, align 4{{$}}
define void @segments(ptr addrspace(1) %a, ptr addrspace(1) %starts, i32 %end, i32 %groupId.x, i32 %position.x) {
entry:
  %own = getelementptr i32, ptr addrspace(1) %starts, i32 %groupId.x
  %start = load i32, ptr addrspace(1) %own
  %first = add i32 %start, %position.x
  br label %loop
loop:
  %index = phi i32 [ %first, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %a, i32 %index
  store i32 %index, ptr addrspace(1) %place
  %next = add i32 %index, 256
  %more = icmp slt i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}
