// A dense layer of a quantised network. Activations and weights are signed bytes, four to a load.

kernel void dense(global int* sums, global const char4* activations, global const char4* weights, int quads) {
  const int output = get_global_id(0);
  const int sample = get_global_id(1);
  int sum = 0;
  for (int k = 0; k < quads; ++k) {
    const char4 a = activations[sample * quads + k];
    const char4 w = weights[k * get_global_size(0) + output];
    sum += a.x * w.x + a.y * w.y + a.z * w.z + a.w * w.w;
  }
  sums[sample * get_global_size(0) + output] = max(sum, 0);
}
