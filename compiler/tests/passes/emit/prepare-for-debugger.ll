; RUN: --passes emit-item,prepare-for-debugger --item --purpose debug
; CHECK: optnone
; CHECK: !DILocalVariable(name: "global_id"
define void @k(ptr addrspace(1) %out) !dbg !3 {
  store i32 1, ptr addrspace(1) %out, !dbg !4
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "k.cl", directory: "")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 2, scope: !3)
