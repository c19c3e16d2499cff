; The verifier checks the form. A cycle with two entries becomes one loop, which chooses between them.
; RUN: --passes normalise-flow
; CHECK-DAG: phi i32
; CHECK-DAG: store i32 1
; CHECK-DAG: store i32 2
define void @k(ptr addrspace(1) %out, i1 %skips, i1 %ends) {
entry:
  br i1 %skips, label %second, label %first
first:
  store i32 1, ptr addrspace(1) %out
  br label %second
second:
  store i32 2, ptr addrspace(1) %out
  br i1 %ends, label %done, label %first
done:
  ret void
}
