; A tile of merged groups would cut across sub-groups, so a kernel that knows of them keeps its groups.
; RUN(SIZE): --passes notice-sub-groups,merge-groups --kernel sized --print schedule
; SIZE: merge=0
define void @sized(ptr addrspace(1) %out) !intel_reqd_sub_group_size !{i32 8} {
  ret void
}

; RUN(PLAIN): --passes notice-sub-groups,merge-groups --kernel plain --print schedule
; PLAIN: merge=1
define void @plain(ptr addrspace(1) %out) {
  ret void
}
