; RUN: --passes whole-vectors --local 64
; CHECK: fmul <2 x double>
; CHECK-NOT: fmul
; RUN(APART): --passes whole-vectors --local 64 --schedule graph.pack=0
; APART-COUNT-2: fmul double
define void @k(ptr addrspace(1) %a, i32 %position.x) {
  %place = getelementptr <2 x double>, ptr addrspace(1) %a, i32 %position.x
  %pair = load <2 x double>, ptr addrspace(1) %place
  %x = extractelement <2 x double> %pair, i64 0
  %y = extractelement <2 x double> %pair, i64 1
  %xx = fmul double %x, %x
  %yy = fmul double %y, %y
  %half = insertelement <2 x double> poison, double %xx, i64 0
  %both = insertelement <2 x double> %half, double %yy, i64 1
  store <2 x double> %both, ptr addrspace(1) %place
  ret void
}
