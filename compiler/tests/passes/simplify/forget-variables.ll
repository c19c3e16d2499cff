; RUN: --passes forget-variables
; CHECK: define
; CHECK-NEXT: store i32 %n, {{.*}} !dbg
define void @k(ptr addrspace(1) %out, i32 %n) !dbg !3 {
  #dbg_value(i32 %n, !5, !DIExpression(), !4)
  store i32 %n, ptr addrspace(1) %out, !dbg !4
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "k.cl", directory: "")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 2, scope: !3)
!5 = !DILocalVariable(name: "n", scope: !3)
