; RUN(DISTINCT): --passes aliasing,number-loops,word-reads,read-words --local 64 --distinct
; DISTINCT: llvm.usub.sat.i32(i32 {{.*}}, i32 4092)
; DISTINCT: load i32, ptr addrspace(1) {{.*}}, align 1
; DISTINCT-NOT: load
; The store may change the next byte.
; RUN(OVERLAPPING): --passes aliasing,number-loops,word-reads,read-words --local 64 --schedule loop.words=1
; OVERLAPPING: %letter = load i8
define void @k(ptr addrspace(1) %text, ptr addrspace(1) %out, i32 %position.x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr [100 x i8], ptr addrspace(1) %text, i32 %position.x, i32 %i
  %letter = load i8, ptr addrspace(1) %place
  store i8 %letter, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %more = icmp ne i8 %letter, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
