; 257 distances between bytes fit 16 bits, and 258 may not.
; RUN(FITS): --passes constants,narrow-arithmetic --local 64 --values 257
; FITS: phi i16
; FITS: call i8 @llvm.umax.i8
; FITS: add i16
; RUN(BEYOND): --passes constants,narrow-arithmetic --local 64 --values 258
; BEYOND-NOT: i16
; BEYOND: %total = add i32
define void @k(i32 %count, ptr addrspace(1) %rows, ptr addrspace(1) %out, i32 %position.x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %place = getelementptr [64 x i8], ptr addrspace(1) %rows, i32 %i, i32 %position.x
  %beside = getelementptr i8, ptr addrspace(1) %place, i64 1
  %a = load i8, ptr addrspace(1) %place
  %b = load i8, ptr addrspace(1) %beside
  %wide.a = zext i8 %a to i32
  %wide.b = zext i8 %b to i32
  %difference = sub i32 %wide.a, %wide.b
  %distance = call i32 @llvm.abs.i32(i32 %difference, i1 false)
  %total = add i32 %sum, %distance
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  store i32 %total, ptr addrspace(1) %out
  ret void
}
