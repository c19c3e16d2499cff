; RUN(NEXT): --passes forward-stores --kernel next
; NEXT: %stored = phi i32 [ {{.*}}, %entry ], [ %sum, %loop ]
; NEXT-NOT: load
define void @next(ptr addrspace(1) %row, i32 %n) {
entry:
  br label %loop
loop:
  %j = phi i32 [ 1, %entry ], [ %after, %loop ]
  %here = getelementptr i32, ptr addrspace(1) %row, i32 %j
  %before = getelementptr i32, ptr addrspace(1) %here, i32 -1
  %last = load i32, ptr addrspace(1) %before
  %sum = add i32 %last, %j
  store i32 %sum, ptr addrspace(1) %here
  %after = add i32 %j, 1
  %more = icmp slt i32 %after, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; RUN(SKIPS): --passes forward-stores --kernel skips
; SKIPS: %last = load
define void @skips(ptr addrspace(1) %row, i32 %n) {
entry:
  br label %loop
loop:
  %j = phi i32 [ 1, %entry ], [ %after, %loop ]
  %here = getelementptr i32, ptr addrspace(1) %row, i32 %j
  %before = getelementptr i32, ptr addrspace(1) %here, i32 -1
  %last = load i32, ptr addrspace(1) %before
  store i32 %last, ptr addrspace(1) %here
  %after = add i32 %j, 2
  %more = icmp slt i32 %after, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
