; Only the first buffer is never read, and is updated in one way.
; RUN: --passes own-totals
; CHECK: and i32 %ownTotals, 1
; CHECK: atomicrmw add ptr addrspace(1) %bin, i32 1 syncscope("singlethread")
; CHECK: atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
; CHECK-NOT: singlethread
define void @k(ptr addrspace(1) %bins, ptr addrspace(1) %tickets, ptr addrspace(1) %mixed) {
  %ticket = atomicrmw add ptr addrspace(1) %tickets, i32 1 monotonic
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %ticket
  %a = atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  %b = atomicrmw add ptr addrspace(1) %mixed, i32 1 monotonic
  %c = atomicrmw max ptr addrspace(1) %mixed, i32 9 monotonic
  ret void
}
