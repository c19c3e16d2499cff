; The second load goes only where the launch shows that the store cannot change it.
; RUN(DISTINCT): --passes aliasing,hoist --distinct
; DISTINCT: load i32, ptr addrspace(1) %in, {{.*}}!alias.scope
; DISTINCT-NOT: load
; RUN(UNKNOWN): --passes aliasing,hoist
; UNKNOWN-COUNT-2: load i32, ptr addrspace(1) %in
define void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %first = load i32, ptr addrspace(1) %in
  %more = add i32 %first, 1
  store i32 %more, ptr addrspace(1) %out
  %second = load i32, ptr addrspace(1) %in
  store i32 %second, ptr addrspace(1) %out
  ret void
}
