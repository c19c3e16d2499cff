; RUN: --passes lay-out-local-memory,place-local-memory
; CHECK-DAG: getelementptr {{.*}}%localArena, i64 0
; CHECK-DAG: getelementptr {{.*}}%localArena, i64 {{[1-9]}}
@first = addrspace(3) global [256 x float] undef
@second = addrspace(3) global [256 x float] undef

define void @k() {
  store float 1.0, ptr addrspace(3) @first
  store float 2.0, ptr addrspace(3) @second
  ret void
}
