; RUN: --passes split-at-barriers,choose-bundles,note-remarks,emit-tile,keep-entry,flatten-lines --local 64 --schedule region.bundle=4x1x1
; CHECK: @weft.remarks = {{.*}}k.cl\002\00strided scatter
; CHECK: define void @weft.block.k({{.*}} !dbg
; CHECK: {{store|scatter}}{{.*}} !dbg
; CHECK: !DILocation(line: 2
define void @k(ptr addrspace(1) %out, i32 %position.x) !dbg !3 {
  %place = getelementptr [100 x i32], ptr addrspace(1) %out, i32 %position.x
  store i32 1, ptr addrspace(1) %place, !dbg !4
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "k.cl", directory: "")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocation(line: 2, scope: !3)
