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

; What a poll decides has no say in a write that comes before it, nor in a call that keeps to private memory.
; RUN(BEFORE): --passes prove-progress --kernel before
; BEFORE: atomicrmw xchg {{.*}} !weft.not_awaited
define void @before(ptr addrspace(1) %found, ptr addrspace(1) %out, i32 %n) {
entry:
  %state = alloca i32
  store i32 1, ptr %state
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %skips = trunc i32 %i to i1
  br i1 %skips, label %latch, label %work
work:
  call void @mix(ptr %state)
  %hash = load i32, ptr %state
  %matches = icmp eq i32 %hash, 81
  br i1 %matches, label %claim, label %latch
claim:
  %old = atomicrmw xchg ptr addrspace(1) %found, i32 1 monotonic
  %first = icmp eq i32 %old, 0
  br i1 %first, label %report, label %latch
report:
  store i32 %i, ptr addrspace(1) %out
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; It has in a call that comes after it, which may be what ends the tries.
; RUN(AFTER): --passes prove-progress --kernel after
; AFTER: atomicrmw xchg {{.*}} align 4{{$}}
define void @after(ptr addrspace(1) %held, i32 %n) {
entry:
  %state = alloca i32
  store i32 1, ptr %state
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %now = load i32, ptr %state
  %isWaiting = icmp eq i32 %now, 1
  br i1 %isWaiting, label %try, label %latch
try:
  %old = atomicrmw xchg ptr addrspace(1) %held, i32 1 monotonic
  %won = icmp eq i32 %old, 0
  br i1 %won, label %work, label %latch
work:
  call void @mix(ptr %state)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define internal void @mix(ptr %state) "weft-subroutine"="3" {
  %old = load i32, ptr %state
  %new = mul i32 %old, 3
  store i32 %new, ptr %state
  ret void
}
