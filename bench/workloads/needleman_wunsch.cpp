#include "bench/framework/workload.h"

namespace weft::bench {
namespace {

constexpr int kTile = 16;
constexpr int kPenalty = 5;

Ints reference(Ints scores, const Ints& similarity, int length) {
  const int pitch = length + 1;
  for (int y = 0; y < length; ++y) {
    for (int x = 0; x < length; ++x) {
      int* corner = &scores[y * pitch + x];
      corner[pitch + 1] =
          std::max({corner[0] + similarity[y * length + x], corner[1] - kPenalty, corner[pitch] - kPenalty});
    }
  }
  return scores;
}

void host(Job& job) {
  const int length = job.sized(48, 2048);
  const int tiles = length / kTile;
  const Ints matches = job.random(length * length, -8, 6);
  Ints borders((length + 1) * (length + 1));
  for (int i = 0; i <= length; ++i) {
    borders[i] = borders[i * (length + 1)] = -i * kPenalty;
  }
  const auto similarity = job.input(matches);
  const auto scores = job.inout(borders);
  job.expect({scores}, {}, [&] { return reference(borders, matches, length); });
  job.measure([&] {
    for (int diagonal = 0; diagonal < 2 * tiles - 1; ++diagonal) {
      const int first = std::max(0, diagonal - tiles + 1);
      const int groups = std::min(diagonal, tiles - 1) - first + 1;
      job.launch("alignTiles", groups * kTile, kTile, {scores, similarity, length, kPenalty, diagonal, first});
    }
  });
}

const Registration kRegistration({"needleman-wunsch",
                                  "Rodinia: a wavefront in groups of 16, with a barrier per anti-diagonal", host});

}  // namespace
}  // namespace weft::bench
