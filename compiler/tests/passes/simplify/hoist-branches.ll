; RUN: --passes hoist-branches
; CHECK: fdiv float
; CHECK: llvm.sqrt
; CHECK: %i = phi
define void @k(ptr addrspace(1) %out, float %x, i32 %n) {
entry:
  %is.tiny = fcmp olt float %x, 0x3810000000000000
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  br i1 %is.tiny, label %rare, label %join, !prof !{!"branch_weights", i32 1, i32 2000}
rare:
  %scaled = fdiv float 3.0, %x
  br label %join
join:
  %mended = phi float [ %scaled, %rare ], [ %x, %loop ]
  %root = call float @llvm.sqrt.f32(float %mended)
  %place = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %root, ptr addrspace(1) %place
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
