// What only a CPU with a weak memory order would show.

// RUN(TICKET): --kernel ticket --level x86-64-v3 --local 1 --options -cl-std=CL3.0
// TICKET: fence acq_rel
// TICKET: atomicrmw add {{.*}} acquire
kernel void ticket(global int* parts, global uint* drawn, global int* total) {
  parts[get_group_id(0)] = 1;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  if (atomic_inc(drawn) == 1) {
    *total = parts[0] + parts[1];
  }
}

// RUN(DEVICE): --kernel deviceBarrier --level x86-64-v3 --local 8 --options -cl-std=CL3.0
// DEVICE: fence release
// DEVICE: fence acquire
kernel void deviceBarrier(global int* values) {
  values[get_global_id(0)] = 1;
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  values[get_global_id(0) ^ 1] += 1;
}

// A barrier of the device's scope orders memory for other groups, be it only a sub-group's.
// RUN(SCOPE): --kernel publish --level x86-64-v4 --local 64 --options -cl-std=CL3.0 --after simplified
// SCOPE: fence release
// SCOPE: fence acquire
kernel void publish(global int* data, global atomic_int* flag) {
  data[get_global_id(0)] = 1;
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  atomic_store_explicit(flag, 1, memory_order_relaxed);
}

// A flag or a counter with no fence orders other accesses as on x86-64.
// RUN(FLAG): --kernel flag --level armv8-a --local 1 --options -cl-std=CL3.0 --after simplified
// FLAG: store i32 7
// FLAG: fence release
// FLAG-NEXT: store volatile
// FLAG: atomicrmw add {{.*}} seq_cst
// FLAG: load volatile
// FLAG-NEXT: fence acquire
// FLAG: load i32
// RUN(STRONG): --kernel flag --level x86-64-v3 --local 1 --options -cl-std=CL3.0 --after simplified
// STRONG-NOT: fence
// STRONG: atomicrmw add {{.*}} monotonic
// STRONG-NOT: fence
// STRONG: ret void
kernel void flag(global int* data, volatile global int* flags, global int* count) {
  const size_t group = get_group_id(0);
  data[group] = 7;
  flags[group] = 1;
  atomic_inc(count);
  while (!flags[0]) {
  }
  data[group + 64] = data[0];
}
