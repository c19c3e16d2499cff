; RUN(CHOSEN): --passes number-loops,lock-step --local 256 --print schedule
; CHOSEN: loop1.strip=8
; RUN(GIVEN): --passes number-loops,lock-step,strip-mine --local 256 --schedule loop1.strip=5
; GIVEN: icmp eq i32 {{.*}}, 5
; GIVEN: call void @__weft_scheduling_barrier()
define void @columns(ptr addrspace(1) %a, i32 %n, i32 %position.x) {
entry:
  br label %loop
loop:
  %row = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr [1000 x float], ptr addrspace(1) %a, i32 %row, i32 %position.x
  store float 1.0, ptr addrspace(1) %place
  %next = add i32 %row, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; What fits in local memory stays in the cache.
; RUN(STAGED): --passes number-loops,lock-step --local 256 --print schedule --kernel staged
; STAGED: loop1.strip=0
define void @staged(ptr addrspace(1) %a, ptr addrspace(3) %tile, i32 %n, i32 %position.x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %position.x, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr addrspace(1) %a, i32 %i
  %to = getelementptr float, ptr addrspace(3) %tile, i32 %i
  %value = load float, ptr addrspace(1) %from
  store float %value, ptr addrspace(3) %to
  %next = add i32 %i, 256
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; RUN(GATHER): --passes number-loops,lock-step --local 256 --print schedule --kernel gathering
; GATHER: loop1.strip=4
define void @gathering(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n, i32 %position.x) {
entry:
  br label %loop
loop:
  %row = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr [1000 x float], ptr addrspace(1) %a, i32 %row, i32 %position.x
  %index = load i32, ptr addrspace(1) %from
  %anywhere = getelementptr float, ptr addrspace(1) %b, i32 %index
  %value = load float, ptr addrspace(1) %anywhere
  store float %value, ptr addrspace(1) %from
  %next = add i32 %row, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
