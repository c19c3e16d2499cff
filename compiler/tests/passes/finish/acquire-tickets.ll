; RUN: --passes acquire-tickets --level armv8-a
; CHECK: atomicrmw add {{.*}} acquire
define void @k(ptr addrspace(1) %drawn, ptr addrspace(1) %out) {
  fence release
  %ticket = atomicrmw add ptr addrspace(1) %drawn, i32 1 monotonic
  store i32 %ticket, ptr addrspace(1) %out
  ret void
}
