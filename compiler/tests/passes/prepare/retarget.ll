; RUN(X86): --passes retarget
; X86: target triple = "x86_64-
; X86: define void @k(
; X86: +avx2
; RUN(ARM): --passes retarget --level armv8-a
; ARM: target triple = "aarch64-
; ARM: +neon
target triple = "spir64"

define spir_kernel void @k() {
  ret void
}
