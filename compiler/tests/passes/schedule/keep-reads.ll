; RUN(DISTINCT): --passes aliasing,number-loops,kept-reads,keep-reads --local 64 --distinct
; DISTINCT: %copy = alloca [129 x i32]
; DISTINCT: store i32 {{.*}}, ptr %
; The store may change the text between two rounds.
; RUN(OVERLAPPING): --passes aliasing,number-loops,kept-reads,keep-reads --local 64 --schedule loop.keep=1
; OVERLAPPING-NOT: alloca
; OVERLAPPING: %letter = load i8
define void @k(ptr addrspace(1) %text, ptr addrspace(1) %out, i32 %n, i32 %position.x) {
entry:
  br label %outer
outer:
  %round = phi i32 [ 0, %entry ], [ %rounds, %after ]
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %next, %inner ]
  %place = getelementptr [1000 x i8], ptr addrspace(1) %text, i32 %position.x, i32 %i
  %letter = load i8, ptr addrspace(1) %place
  store i8 %letter, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %more = icmp ne i8 %letter, 0
  br i1 %more, label %inner, label %after
after:
  %rounds = add i32 %round, 1
  %again = icmp slt i32 %rounds, %n
  br i1 %again, label %outer, label %done
done:
  ret void
}
