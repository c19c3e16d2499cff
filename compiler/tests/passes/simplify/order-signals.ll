; RUN(ARM): --passes order-signals --level armv8-a
; ARM: fence release
; ARM-NEXT: store volatile
; ARM-NEXT: load volatile
; ARM-NEXT: fence acquire
; RUN(X86): --passes order-signals
; X86-NOT: fence
; X86: ret void
define void @k(ptr addrspace(1) %flag) {
  store volatile i32 1, ptr addrspace(1) %flag
  %seen = load volatile i32, ptr addrspace(1) %flag
  ret void
}
