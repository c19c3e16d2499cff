; A loop that goes round only when another work-item has got on does not wait.
; RUN(RETRY): --passes prove-progress --kernel retry
; RETRY: cmpxchg {{.*}} !weft.not_awaited
define void @retry(ptr addrspace(1) %sum) {
entry:
  br label %loop
loop:
  %old = load volatile i32, ptr addrspace(1) %sum
  %new = mul i32 %old, 3
  %outcome = cmpxchg ptr addrspace(1) %sum, i32 %old, i32 %new monotonic monotonic
  %won = extractvalue { i32, i1 } %outcome, 1
  br i1 %won, label %done, label %loop
done:
  ret void
}

; A lock does, even with a limit on its tries.
; RUN(LOCK): --passes prove-progress --kernel lock
; LOCK: cmpxchg {{.*}} align 4{{$}}
define void @lock(ptr addrspace(1) %held) {
entry:
  br label %loop
loop:
  %tries = phi i32 [ 0, %entry ], [ %next, %again ]
  %outcome = cmpxchg ptr addrspace(1) %held, i32 0, i32 1 monotonic monotonic
  %won = extractvalue { i32, i1 } %outcome, 1
  br i1 %won, label %done, label %again
again:
  %next = add i32 %tries, 1
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}
