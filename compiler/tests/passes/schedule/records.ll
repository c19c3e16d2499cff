; RUN(WALK): --passes records --local 64 --distinct
; WALK: load <4 x i32>
; WALK: step:
; WALK-COUNT-2: phi i32
; WALK-NOT: load i32
; WALK: load <4 x i32>
; WALK-NOT: load
; The store may change a node.
; RUN(OVERLAPPING): --passes records --local 64
; OVERLAPPING-NOT: load <4 x i32>
; OVERLAPPING: %next = load i32
define void @k(ptr addrspace(1) %nodes, ptr addrspace(1) %out, i32 %position.x) {
entry:
  %scrambled = xor i32 %position.x, 21
  %root = getelementptr [4 x i32], ptr addrspace(1) %nodes, i32 %scrambled
  %first = load i32, ptr addrspace(1) %root
  br label %step
step:
  %node = phi ptr addrspace(1) [ %root, %entry ], [ %child, %step ]
  %key = phi i32 [ %first, %entry ], [ %nextKey, %step ]
  %isLess = icmp ult i32 %position.x, %key
  %side = select i1 %isLess, i64 8, i64 12
  %at.next = getelementptr i8, ptr addrspace(1) %node, i64 %side
  %next = load i32, ptr addrspace(1) %at.next
  %child = getelementptr [4 x i32], ptr addrspace(1) %nodes, i32 %next
  %nextKey = load i32, ptr addrspace(1) %child
  store i32 %nextKey, ptr addrspace(1) %out
  %isLeaf = icmp eq i32 %nextKey, 0
  br i1 %isLeaf, label %done, label %step
done:
  ret void
}

; Records of twelve bytes may end where the buffer does.
; RUN(UNALIGNED): --passes records --local 64 --distinct --kernel unaligned
; UNALIGNED-COUNT-2: load i32
define void @unaligned(ptr addrspace(1) %nodes, ptr addrspace(1) %out, i32 %position.x) {
  %scrambled = xor i32 %position.x, 21
  %node = getelementptr [3 x i32], ptr addrspace(1) %nodes, i32 %scrambled
  %at.last = getelementptr i8, ptr addrspace(1) %node, i64 8
  %first = load i32, ptr addrspace(1) %node
  %last = load i32, ptr addrspace(1) %at.last
  %sum = add i32 %first, %last
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
