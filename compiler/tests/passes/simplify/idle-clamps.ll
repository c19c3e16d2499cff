; RUN: --passes idle-clamps
; CHECK: fptosi float %dimmed to i32
; CHECK: call i32 @llvm.fptosi.sat.i32.f32(float %vast)
define void @k(ptr addrspace(1) %out, i8 %pixel) {
  %level = uitofp i8 %pixel to float
  %dimmed = fmul float %level, 0.5
  %small = call i32 @llvm.fptosi.sat.i32.f32(float %dimmed)
  %vast = fmul float %level, 16777216.0
  %large = call i32 @llvm.fptosi.sat.i32.f32(float %vast)
  %sum = add i32 %small, %large
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
