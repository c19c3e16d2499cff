#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kBinSide = 8;
constexpr int kBinCapacity = 32;

Floats makeBins(Job& job, int binsPerSide) {
  const int padded = binsPerSide + 2;
  Floats bins(4 * kBinCapacity * padded * padded * padded);
  for (int bin = 0; bin < binsPerSide * binsPerSide * binsPerSide; ++bin) {
    const std::array place{bin % binsPerSide, bin / binsPerSide % binsPerSide, bin / binsPerSide / binsPerSide};
    float* atom = &bins[4 * kBinCapacity * (((place[2] + 1) * padded + place[1] + 1) * padded + place[0] + 1)];
    for (const float charge : job.random(job.random(1, 8, kBinCapacity)[0], 0.1F, 1.0F)) {
      for (const int axis : place) {
        *atom++ = (axis + job.random(1, 0.01F, 0.99F)[0]) * kBinSide;
      }
      *atom++ = charge;
    }
  }
  return bins;
}

/// The other way round: each atom adds to the points near it.
Floats reference(const Floats& bins, int side) {
  Floats potential(side * side * side);
  const auto from = [](float position) { return std::max(static_cast<int>(position) - kBinSide, 0); };
  const auto to = [&](float position) { return std::min(static_cast<int>(position) + kBinSide + 1, side); };
  for (size_t i = 0; i < bins.size(); i += 4) {
    const float* atom = &bins[i];
    for (int z = from(atom[2]); atom[3] != 0 && z < to(atom[2]); ++z) {
      for (int y = from(atom[1]); y < to(atom[1]); ++y) {
        for (int x = from(atom[0]); x < to(atom[0]); ++x) {
          const float distance = std::hypot(atom[0] - x, atom[1] - y, atom[2] - z);
          const float fade = std::max(1 - distance * distance / (kBinSide * kBinSide), 0.0F);
          potential[(z * side + y) * side + x] += atom[3] / distance * fade * fade;
        }
      }
    }
  }
  return potential;
}

void host(Job& job) {
  const int binsPerSide = job.sized(2, 6);
  const int side = binsPerSide * kBinSide;
  const Floats atoms = makeBins(job, binsPerSide);
  const auto bins = job.input(atoms);
  const auto potential = job.output<float>(side * side * side);
  job.expect({potential}, {.absolute = 1e-5, .relative = 1e-5}, [&] { return reference(atoms, side); });
  job.measure([&] { job.launch("coulomb", {side, side, side / 4}, {8, 8, 2}, {potential, bins, binsPerSide}); });
}

const Registration kRegistration(
    {"coulomb", "Parboil: a cutoff potential, with three-dimensional groups and a branch in the inner loop", host});

}  // namespace
}  // namespace weft::bench
