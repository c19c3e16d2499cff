; Only accesses that may conflict are kept apart, and a barrier in a branch does not count after it.
; RUN(BRANCH): --passes sub-groups-in-step --kernel branch
; BRANCH: load i32, ptr addrspace(1) %in
; BRANCH-NEXT: store i32 %x
; BRANCH: then:
; BRANCH-NEXT: call void @__weft_sub_group_barrier()
; BRANCH-NEXT: store i32 2
; BRANCH: end:
; BRANCH-NEXT: call void @__weft_sub_group_barrier()
; BRANCH-NEXT: load i32
; BRANCH-NEXT: load i32
define void @branch(ptr addrspace(1) %in, ptr addrspace(3) %shared, i32 %position.x) !intel_reqd_sub_group_size !{i32 8} {
  %own = getelementptr i32, ptr addrspace(3) %shared, i32 %position.x
  %x = load i32, ptr addrspace(1) %in
  store i32 %x, ptr addrspace(3) %own
  %first = icmp eq i32 %position.x, 0
  br i1 %first, label %then, label %end
then:
  store i32 2, ptr addrspace(3) %shared
  br label %end
end:
  %a = load i32, ptr addrspace(3) %shared
  %b = load i32, ptr addrspace(3) %own
  ret void
}

; A loop that only reads waits once, before it starts. One that writes waits in each iteration.
; RUN(LOOPS): --passes sub-groups-in-step --kernel loops
; LOOPS: store i32 0
; LOOPS-NEXT: call void @__weft_sub_group_barrier()
; LOOPS: reading:
; LOOPS-NOT: barrier
; LOOPS: br i1 %found
; LOOPS: writing:
; LOOPS: store i32 %i
; LOOPS: call void @__weft_sub_group_barrier()
; LOOPS-NEXT: br i1 %more
define void @loops(ptr addrspace(1) %v, i32 %n) !intel_reqd_sub_group_size !{i32 8} {
entry:
  store i32 0, ptr addrspace(1) %v
  br label %reading
reading:
  %x = load i32, ptr addrspace(1) %v
  %found = icmp eq i32 %x, %n
  br i1 %found, label %writing, label %reading
writing:
  %i = phi i32 [ 0, %reading ], [ %next, %writing ]
  store i32 %i, ptr addrspace(1) %v
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %writing, label %done
done:
  ret void
}

; RUN(PLAIN): --passes sub-groups-in-step --kernel plain
; PLAIN: store i32 0
; PLAIN-NEXT: load i32
define void @plain(ptr addrspace(1) %v) {
  store i32 0, ptr addrspace(1) %v
  %x = load i32, ptr addrspace(1) %v
  ret void
}
