// The Q matrix of non-Cartesian MRI reconstruction: each voxel sums a wave for every sample in k-space, a batch of
// samples per launch.

typedef struct {
  float kx;
  float ky;
  float kz;
  float magnitude;
} Sample;

kernel void accumulateQ(global float* real, global float* imaginary, global const float* xs, global const float* ys,
                        global const float* zs, constant Sample* samples, int first, int last) {
  const int voxel = get_global_id(0);
  const float x = xs[voxel];
  const float y = ys[voxel];
  const float z = zs[voxel];
  float sumReal = real[voxel];
  float sumImaginary = imaginary[voxel];
  for (int k = first; k < last; ++k) {
    const float phase = 2.0f * M_PI_F * (samples[k].kx * x + samples[k].ky * y + samples[k].kz * z);
    sumReal += samples[k].magnitude * cos(phase);
    sumImaginary += samples[k].magnitude * sin(phase);
  }
  real[voxel] = sumReal;
  imaginary[voxel] = sumImaginary;
}
