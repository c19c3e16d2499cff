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
