; RUN: --passes neighbours --local 64
; CHECK: load <2 x float>
; CHECK-NOT: load
define void @k(ptr addrspace(1) %pairs, ptr addrspace(1) %out, i32 %position.x) {
  %at.first = getelementptr [2 x float], ptr addrspace(1) %pairs, i32 %position.x
  %at.second = getelementptr i8, ptr addrspace(1) %at.first, i64 4
  %first = load float, ptr addrspace(1) %at.first
  %second = load float, ptr addrspace(1) %at.second
  %sum = fadd float %first, %second
  store float %sum, ptr addrspace(1) %out
  ret void
}

; With no mark that says otherwise, a store between the two may change the second.
; RUN(BETWEEN): --passes neighbours --local 64 --kernel between
; BETWEEN-COUNT-2: load float
define void @between(ptr addrspace(1) %pairs, ptr addrspace(1) %out, i32 %position.x) {
  %at.first = getelementptr [2 x float], ptr addrspace(1) %pairs, i32 %position.x
  %at.second = getelementptr i8, ptr addrspace(1) %at.first, i64 4
  %first = load float, ptr addrspace(1) %at.first
  store float %first, ptr addrspace(1) %out
  %second = load float, ptr addrspace(1) %at.second
  store float %second, ptr addrspace(1) %out
  ret void
}
