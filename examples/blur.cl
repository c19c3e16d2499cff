// Each result is the mean of three neighbouring values. A work-group of 64 shares them through local memory.
kernel void blur(global const float* in, global float* out, int n) {
  local float tile[66];
  int i = get_global_id(0), l = get_local_id(0);
  tile[l + 1] = in[i];
  if (l == 0) tile[0] = in[max(i - 1, 0)];
  if (l == 63) tile[65] = in[min(i + 1, n - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = (tile[l] + tile[l + 1] + tile[l + 2]) / 3;
}
