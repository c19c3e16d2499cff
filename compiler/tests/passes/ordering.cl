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
