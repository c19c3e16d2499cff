; Two sums fit any CPU's registers.
; RUN(CHOSEN): --passes split-at-barriers,chains --local 64 --print schedule
; CHOSEN: region1.batch=0
; RUN(GIVEN): --passes split-at-barriers,chains,distribute-sums --local 64 --schedule region.batch=1
; GIVEN-LABEL: define void @weft.region0(
; GIVEN-NOT: mul
; GIVEN: xor i32
; GIVEN-NOT: mul
; GIVEN: br i1 %more
define void @k(ptr addrspace(1) %out, i32 %n, i32 %position.x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %product = phi i32 [ %position.x, %entry ], [ %larger, %loop ]
  %hash = phi i32 [ %position.x, %entry ], [ %mixed, %loop ]
  %larger = mul i32 %product, %product
  %mixed = xor i32 %hash, %i
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %both = add i32 %larger, %mixed
  store i32 %both, ptr addrspace(1) %out
  ret void
}
