; A subroutine is given its mask.
; RUN: --passes widen-masks
; CHECK: sext <8 x i1> %mask to <8 x i32>
; CHECK: and <8 x i32>
define void @k(ptr addrspace(1) %out, <8 x i32> %a, <8 x i1> %mask) {
  %is.small = icmp slt <8 x i32> %a, splat (i32 9)
  %both = and <8 x i1> %mask, %is.small
  %kept = select <8 x i1> %both, <8 x i32> %a, <8 x i32> zeroinitializer
  store <8 x i32> %kept, ptr addrspace(1) %out
  ret void
}
