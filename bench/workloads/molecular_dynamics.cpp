#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kNeighbours = 124;
/// Positions are in 64ths, so a squared distance is exact and never a close call at the cutoff.
constexpr float kCutoffSquared = 6;
constexpr float kRepulsion = 1.5F;
constexpr float kAttraction = 2;

Floats reference(const Floats& positions, const Ints& neighbours) {
  Floats forces(positions.size());
  for (size_t pair = 0; pair < neighbours.size(); ++pair) {
    const size_t own = 4 * pair % positions.size();
    const float* other = &positions[4 * neighbours[pair]];
    const std::array d{positions[own] - other[0], positions[own + 1] - other[1], positions[own + 2] - other[2]};
    const double squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
    const double sixth = squared * squared * squared;
    for (int axis = 0; axis < 3 && squared < kCutoffSquared; ++axis) {
      forces[own + axis] += d[axis] * (kRepulsion / sixth - kAttraction) / (sixth * squared);
    }
  }
  return forces;
}

void host(Job& job) {
  // Atoms sit near the sites of a cubic lattice, in no order, and list the 5 x 5 x 5 sites around them.
  const int side = job.sized(8, 40);
  const int count = side * side * side;
  const Ints lots = job.random(count, 0, INT32_MAX);
  Ints atomAt(count);
  std::iota(atomAt.begin(), atomAt.end(), 0);
  std::ranges::sort(atomAt, {}, [&](int atom) { return std::pair(lots[atom], atom); });
  const Ints jitter = job.random(3 * count, -6, 6);
  Floats places(4 * count);
  Ints lists(kNeighbours * count);
  for (int site = 0; site < count; ++site) {
    const std::array place{site % side, site / side % side, site / side / side};
    for (int axis = 0; axis < 3; ++axis) {
      places[4 * atomAt[site] + axis] = place[axis] + jitter[3 * site + axis] / 64.0F;
    }
    const auto moved = [&](int axis, int step) { return (place[axis] + step - 2 + side) % side; };
    for (int k = 0; k < kNeighbours; ++k) {
      const int cell = k < kNeighbours / 2 ? k : k + 1;
      lists[k * count + atomAt[site]] =
          atomAt[(moved(2, cell / 25) * side + moved(1, cell / 5 % 5)) * side + moved(0, cell % 5)];
    }
  }

  const auto positions = job.input(places);
  const auto neighbours = job.input(lists);
  const auto forces = job.output<float>(places.size());
  job.expect({forces}, {.absolute = 1e-4}, [&] { return reference(places, lists); });
  job.measure([&] {
    job.launch("lennardJones", count, 128,
               {forces, positions, neighbours, kNeighbours, kCutoffSquared, kRepulsion, kAttraction, count});
  });
}

const Registration kRegistration({"molecular-dynamics",
                                  "SHOC: Lennard-Jones forces, with gathers of float4 and a cutoff", host});

}  // namespace
}  // namespace weft::bench
