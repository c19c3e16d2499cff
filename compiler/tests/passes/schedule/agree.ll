; RUN(CHOSEN): --passes number-loops,agree,let-lanes-agree --local 64
; CHOSEN: %node = load i32, ptr %popped, align 4{{$}}
; CHOSEN: call i1 @__weft_lanes_agree
; CHOSEN: %record = load <8 x i32>, {{.*}} !weft.agreed
; RUN(REFUSED): --passes number-loops,agree,let-lanes-agree --local 64 --schedule loop.agree=0
; REFUSED-NOT: lanes_agree
; REFUSED: ret void
define void @k(ptr addrspace(1) %nodes, i32 %position.x) {
entry:
  %stack = alloca [32 x i32]
  store i32 %position.x, ptr %stack
  br label %walk
walk:
  %top = phi i32 [ 0, %entry ], [ %left, %walk ]
  %popped = getelementptr i32, ptr %stack, i32 %top
  %node = load i32, ptr %popped, align 4
  %place = getelementptr <8 x i32>, ptr addrspace(1) %nodes, i32 %node
  %record = load <8 x i32>, ptr addrspace(1) %place
  %child = extractelement <8 x i32> %record, i64 0
  store i32 %child, ptr %popped
  %isLeaf = icmp eq i32 %child, 0
  %below = sub i32 %top, 1
  %left = select i1 %isLeaf, i32 %below, i32 %top
  %more = icmp sge i32 %left, 0
  br i1 %more, label %walk, label %done
done:
  ret void
}
