; RUN(SMALL): --passes subroutines,inline
; SMALL-NOT: call i32
; SMALL: call void @__weft_barrier
; What waits is inlined whatever the schedule says.
; RUN(NONE): --passes subroutines,inline --schedule inline=0
; NONE: call i32 @scaled(i32 3
; NONE: call i32 @scaled(i32 3
; NONE: call void @__weft_barrier
; NONE: define internal i32 @scaled
; NONE-NOT: define
; RUN(SHARED): --passes subroutines,inline,bind-inputs,share-arguments --schedule inline=0
; SHARED: call i32 @weft.call.scaled(i32 poison, {{.*}}, i32 %n, i32 poison, i32 poison, i32 5)
; SHARED: define internal i32 @weft.call.scaled
; SHARED: mul i32 3, %n
define void @k(ptr addrspace(1) %out, i32 %n) {
  %first = call i32 @scaled(i32 3, i32 %n, i32 5)
  %second = call i32 @scaled(i32 3, i32 %n, i32 %first)
  call void @waits()
  store i32 %second, ptr addrspace(1) %out
  ret void
}

define i32 @scaled(i32 %factor, i32 %value, i32 %more) {
  %product = mul i32 %factor, %value
  %sum = add i32 %product, %more
  ret i32 %sum
}

define void @waits() {
  call void @__weft_barrier()
  ret void
}

declare void @__weft_barrier() convergent nounwind
