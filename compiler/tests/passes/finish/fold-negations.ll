; RUN: --passes fold-negations --level x86-64-v4
; CHECK-DAG: icmp slt <16 x i32> %a, %n
; CHECK-DAG: icmp slt <16 x i32> %b, %n
; CHECK: and <16 x i1>
define void @k(ptr addrspace(1) %out, <16 x i32> %a, <16 x i32> %b, <16 x i32> %n) {
  %a.beyond = icmp sge <16 x i32> %a, %n
  %b.beyond = icmp sge <16 x i32> %b, %n
  %leaves = or <16 x i1> %a.beyond, %b.beyond
  %stays = xor <16 x i1> %leaves, splat (i1 true)
  store <16 x i1> %stays, ptr addrspace(1) %out
  ret void
}
