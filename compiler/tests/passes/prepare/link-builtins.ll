; RUN: --passes link-builtins
; CHECK: define internal {{.*}}popcount
; CHECK: llvm.ctpop.i32
target triple = "spir64"

define void @k(ptr addrspace(1) %out, i32 %n) {
  %bits = call spir_func i32 @_Z8popcountj(i32 %n)
  store i32 %bits, ptr addrspace(1) %out
  ret void
}

declare spir_func i32 @_Z8popcountj(i32)
