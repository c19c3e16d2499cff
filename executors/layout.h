#pragma once

#include <span>
#include <vector>

#include "executors/system/threads.h"

namespace weft::executors {

/// Where one worker runs.
struct Place {
  CpuList cpus;  ///< It may run on any of these, or anywhere if there are none.
  /// From the worker before it: more for each level of cache or memory that the two do not share.
  unsigned distance = 0;
};

/// The workers, split in two where they are furthest apart, and each half likewise. A split is named by the first
/// worker after it.
class Splits {
 public:
  struct Range {
    unsigned first;
    unsigned end;
    unsigned split;  ///< Means nothing in a range of one.
  };

  explicit Splits(std::span<const Place> places);

  Range whole() const { return {0, static_cast<unsigned>(halves_.size()), top_}; }
  Range below(const Range& range) const { return {range.first, range.split, halves_[range.split].below}; }
  Range above(const Range& range) const { return {range.split, range.end, halves_[range.split].above}; }

  /// Calls `visit` for each of the first `count` workers, nearest to `own` first, but not within a split that `enter`
  /// refuses. Calls `leave` with each split that it has been through.
  void walk(unsigned own, unsigned count, const auto& enter, const auto& visit, const auto& leave) const {
    const auto descend = [&](const auto& self, const Range& range, unsigned turns) -> void {
      if (range.end - range.first == 1) {
        visit(range.first);
      } else if (range.split >= count) {
        self(self, below(range), turns);
      } else if (enter(range.split)) {
        // Thieves from elsewhere spread out, each by the bits of its own number.
        const bool isHome = range.first <= own && own < range.end;
        const bool startsAbove = isHome ? own >= range.split : turns % 2 == 1;
        self(self, startsAbove ? above(range) : below(range), isHome ? turns : turns / 2);
        self(self, startsAbove ? below(range) : above(range), isHome ? turns : turns / 2);
        leave(range.split);
      }
    };
    descend(descend, whole(), own);
  }

 private:
  struct Halves {
    unsigned below = 0;
    unsigned above = 0;
  };

  unsigned divide(std::span<const Place> places, unsigned first, unsigned end);

  std::vector<Halves> halves_;
  unsigned top_;
};

}  // namespace weft::executors
