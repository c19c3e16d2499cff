; RUN(PLAIN): --passes local-atomics
; PLAIN: load i32, ptr addrspace(3) %bin
; PLAIN: store i32 {{.*}}, ptr addrspace(3) %bin
; PLAIN: atomicrmw add ptr addrspace(1) %total
; RUN(THREADS): --passes local-atomics --item
; THREADS: atomicrmw add ptr addrspace(3) %bin
define void @k(ptr addrspace(3) %bin, ptr addrspace(1) %total) {
  %before = atomicrmw add ptr addrspace(3) %bin, i32 1 monotonic
  %sum = atomicrmw add ptr addrspace(1) %total, i32 %before monotonic
  ret void
}
