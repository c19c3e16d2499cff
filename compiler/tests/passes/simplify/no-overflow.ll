; RUN: --passes no-overflow
; The bound shows that the count cannot overflow. It says nothing of the hash.
; CHECK: %hash = mul i32
; CHECK: %next = add {{.*}}nsw i32 %i, 1
define void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %hash = mul i32 %i, 374761393
  store i32 %hash, ptr addrspace(1) %out
  %next = add i32 %i, 1
  br label %header
done:
  ret void
}
