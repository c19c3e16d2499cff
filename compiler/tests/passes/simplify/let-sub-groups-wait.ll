; The work-item that is to raise the flag is not held back while its neighbours spin. The other barriers stay.
; RUN: --passes let-sub-groups-wait
; CHECK: call void @__weft_sub_group_barrier()
; CHECK: raise:
; CHECK-NEXT: store atomic
; CHECK: end:
; CHECK-NEXT: call void @__weft_sub_group_barrier()
declare void @__weft_sub_group_barrier() convergent
define void @k(ptr addrspace(1) %flag, i32 %position.x) {
entry:
  call void @__weft_sub_group_barrier(), !weft.in_step !{}
  %first = icmp eq i32 %position.x, 0
  br i1 %first, label %raise, label %spin
raise:
  call void @__weft_sub_group_barrier(), !weft.in_step !{}
  store atomic i32 1, ptr addrspace(1) %flag release, align 4
  br label %end
spin:
  %seen = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %down = icmp eq i32 %seen, 0
  br i1 %down, label %spin, label %end
end:
  call void @__weft_sub_group_barrier(), !weft.in_step !{}
  ret void
}
