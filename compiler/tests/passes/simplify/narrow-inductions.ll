; RUN(FITS): --passes narrow-inductions --kernel fits
; FITS: icmp {{.*}} i32 {{.*}}, 4096
define void @fits(i8 %start) {
entry:
  %first = zext i8 %start to i64
  br label %loop
loop:
  %i = phi i64 [ %first, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 64
  %more = icmp slt i64 %i, 4096
  br i1 %more, label %loop, label %done
done:
  ret void
}

; RUN(BEYOND): --passes narrow-inductions --kernel beyond
; BEYOND: icmp slt i64 %i, 8589934592
define void @beyond(i8 %start) {
entry:
  %first = zext i8 %start to i64
  br label %loop
loop:
  %i = phi i64 [ %first, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 64
  %more = icmp slt i64 %i, 8589934592
  br i1 %more, label %loop, label %done
done:
  ret void
}
