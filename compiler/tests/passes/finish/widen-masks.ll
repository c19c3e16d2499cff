; RUN: --passes widen-masks
; CHECK: phi <8 x i32>
; RUN(NEON): --passes widen-masks --level armv8-a
; NEON: phi <8 x i16>
; RUN(REGISTERS): --passes widen-masks --level x86-64-v4
; REGISTERS: phi <8 x i1>
define void @k(ptr addrspace(1) %out, <8 x i32> %a, i1 %tests) {
entry:
  br i1 %tests, label %test, label %join
test:
  %is.small = icmp slt <8 x i32> %a, splat (i32 9)
  br label %join
join:
  %mask = phi <8 x i1> [ zeroinitializer, %entry ], [ %is.small, %test ]
  %kept = select <8 x i1> %mask, <8 x i32> %a, <8 x i32> zeroinitializer
  store <8 x i32> %kept, ptr addrspace(1) %out
  ret void
}
