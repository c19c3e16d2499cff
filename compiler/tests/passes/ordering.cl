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
