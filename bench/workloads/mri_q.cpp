#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

/// The real parts, then the imaginary ones.
Floats reference(const Floats& x, const Floats& y, const Floats& z, const Floats& samples) {
  Floats q(2 * x.size());
  for (size_t voxel = 0; voxel < x.size(); ++voxel) {
    for (size_t k = 0; k < samples.size(); k += 4) {
      const float turns = samples[k] * x[voxel] + samples[k + 1] * y[voxel] + samples[k + 2] * z[voxel];
      q[voxel] += samples[k + 3] * std::cos(2 * std::numbers::pi_v<float> * turns);
      q[x.size() + voxel] += samples[k + 3] * std::sin(2 * std::numbers::pi_v<float> * turns);
    }
  }
  return q;
}

void host(Job& job) {
  const int voxels = job.sized(512, 16384);
  const int count = job.sized(64, 1024);
  const Floats x = job.random(voxels, -8.0F, 8.0F);
  const Floats y = job.random(voxels, -8.0F, 8.0F);
  const Floats z = job.random(voxels, -8.0F, 8.0F);
  const Floats waves = job.random(4 * count, -0.5F, 0.5F);
  const auto xs = job.input(x);
  const auto ys = job.input(y);
  const auto zs = job.input(z);
  const auto samples = job.input(waves);
  const auto real = job.inout(Floats(voxels));
  const auto imaginary = job.inout(Floats(voxels));
  job.expect({real, imaginary}, {.absolute = 5e-4}, [&] { return reference(x, y, z, waves); });
  job.measure([&] {
    for (int first = 0; first < count; first += count / 2) {
      job.launch("accumulateQ", voxels, 256, {real, imaginary, xs, ys, zs, samples, first, first + count / 2});
    }
  });
}

const Registration kRegistration({"mri-q", "Parboil: a loop of sines and cosines over constant memory", host});

}  // namespace
}  // namespace weft::bench
