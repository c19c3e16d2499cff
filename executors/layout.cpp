#include "executors/layout.h"

#include <cstdlib>

namespace weft::executors {

Splits::Splits(std::span<const Place> places) : halves_(places.size()), top_(divide(places, 0, places.size())) {}

unsigned Splits::divide(std::span<const Place> places, unsigned first, unsigned end) {
  if (end - first == 1) {
    return 0;
  }
  const auto merit = [&](unsigned split) {
    return std::pair(places[split].distance, -std::abs(static_cast<int>(2 * split - first - end)));
  };
  unsigned best = first + 1;
  for (unsigned split = best; split < end; ++split) {
    best = merit(split) > merit(best) ? split : best;
  }
  halves_[best] = {divide(places, first, best), divide(places, best, end)};
  return best;
}

}  // namespace weft::executors
