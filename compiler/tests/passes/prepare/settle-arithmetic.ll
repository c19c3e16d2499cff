; RUN(FUSED): --passes settle-arithmetic
; RUN(FUSED): --passes settle-arithmetic --level armv8-a
; FUSED: call float @llvm.fma.f32
; FUSED: call float @llvm.minimumnum.f32
; FUSED: [[DIVISOR:%.*]] = select {{.*}} i32 1, i32
; FUSED: udiv i32 {{.*}}, [[DIVISOR]]
; RUN(APART): --passes settle-arithmetic --level x86-64-v2
; APART: fmul float
; APART-NEXT: fadd float
define void @k(ptr addrspace(1) %out, float %x, i32 %n) {
  %sum = call float @llvm.fmuladd.f32(float %x, float %x, float 1.0)
  %least = call float @llvm.minnum.f32(float %sum, float %x)
  store float %least, ptr addrspace(1) %out
  %quotient = udiv i32 100, %n
  store i32 %quotient, ptr addrspace(1) %out
  ret void
}
