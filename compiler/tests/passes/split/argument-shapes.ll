; The step is the same in all lanes at both calls, and the value at only one.
; RUN: --passes subroutines,inline,bind-inputs,normalise-flow,split-at-barriers,choose-bundles,argument-shapes --schedule inline=0,region.bundle=8x1x1
; CHECK: define internal i32 @weft.call.advance({{.*}}, i32 "weft-stride"="0" %0, i32 %1)
define void @k(ptr addrspace(1) %out, i32 %n) {
  %id = call i64 @__weft_global_id(i32 0)
  %narrow = trunc i64 %id to i32
  %first = call i32 @advance(i32 %n, i32 7)
  %second = call i32 @advance(i32 4, i32 %first)
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %narrow
  store i32 %second, ptr addrspace(1) %place
  ret void
}

define i32 @advance(i32 %step, i32 %value) {
  %sum = add i32 %step, %value
  ret i32 %sum
}

declare i64 @__weft_global_id(i32)
