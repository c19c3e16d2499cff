; RUN(SIGNED): --passes dot-products --local 64 --level x86-64-v3 --kernel signed
; SIGNED: call i32 @__weft_dot_shorts
; SIGNED-NOT: mul
; RUN(EXPANDED): --passes dot-products,expand-words --local 64 --level x86-64-v3 --kernel signed
; EXPANDED: call <8 x i32> @llvm.x86.avx2.pmadd.wd
define void @signed(ptr addrspace(1) %out, <2 x i16> %weights, i32 %position.x) {
  %pair = bitcast i32 %position.x to <2 x i16>
  %x = extractelement <2 x i16> %pair, i64 0
  %y = extractelement <2 x i16> %pair, i64 1
  %u = extractelement <2 x i16> %weights, i64 0
  %v = extractelement <2 x i16> %weights, i64 1
  %x.wide = sext i16 %x to i32
  %y.wide = sext i16 %y to i32
  %u.wide = sext i16 %u to i32
  %v.wide = sext i16 %v to i32
  %first = mul i32 %x.wide, %u.wide
  %second = mul i32 %v.wide, %y.wide
  %sum = add i32 %first, %second
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; The instruction has no unsigned form.
; RUN(UNSIGNED): --passes dot-products --local 64 --level x86-64-v3 --kernel unsigned
; UNSIGNED: %sum = add i32 %first, %second
define void @unsigned(ptr addrspace(1) %out, i32 %position.x) {
  %pair = bitcast i32 %position.x to <2 x i16>
  %x = extractelement <2 x i16> %pair, i64 0
  %y = extractelement <2 x i16> %pair, i64 1
  %x.wide = zext i16 %x to i32
  %y.wide = zext i16 %y to i32
  %first = mul i32 %x.wide, %x.wide
  %second = mul i32 %y.wide, %y.wide
  %sum = add i32 %first, %second
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
