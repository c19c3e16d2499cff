; RUN(TURNED): --passes turn-long-sums
; TURNED: %s32 = add i32 %s31, %x
; TURNED: %s33 = add i32 %x, %s32
; TURNED: %s34 = add i32 %s33, %x
define void @k(ptr addrspace(1) %out, i32 %s0, i32 %x) {
  %s1 = add i32 %s0, %x
  %s2 = add i32 %s1, %x
  %s3 = add i32 %s2, %x
  %s4 = add i32 %s3, %x
  %s5 = add i32 %s4, %x
  %s6 = add i32 %s5, %x
  %s7 = add i32 %s6, %x
  %s8 = add i32 %s7, %x
  %s9 = add i32 %s8, %x
  %s10 = add i32 %s9, %x
  %s11 = add i32 %s10, %x
  %s12 = add i32 %s11, %x
  %s13 = add i32 %s12, %x
  %s14 = add i32 %s13, %x
  %s15 = add i32 %s14, %x
  %s16 = add i32 %s15, %x
  %s17 = add i32 %s16, %x
  %s18 = add i32 %s17, %x
  %s19 = add i32 %s18, %x
  %s20 = add i32 %s19, %x
  %s21 = add i32 %s20, %x
  %s22 = add i32 %s21, %x
  %s23 = add i32 %s22, %x
  %s24 = add i32 %s23, %x
  %s25 = add i32 %s24, %x
  %s26 = add i32 %s25, %x
  %s27 = add i32 %s26, %x
  %s28 = add i32 %s27, %x
  %s29 = add i32 %s28, %x
  %s30 = add i32 %s29, %x
  %s31 = add i32 %s30, %x
  %s32 = add i32 %s31, %x
  %s33 = add i32 %s32, %x
  %s34 = add i32 %s33, %x
  store i32 %s34, ptr addrspace(1) %out
  ret void
}
