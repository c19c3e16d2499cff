#pragma once

#include <array>
#include <chrono>
#include <cstdint>

namespace weft::platform {

/// Tells which of two pieces of code is faster, from the times of slices of work that each was given at random.
///
/// Slices differ in cost, and any may lose its core for a while. So the two are compared over short rounds, and the
/// challenger has to win nearly all of them: in doubt, nothing changes.
class Contest {
 public:
  using Duration = std::chrono::duration<double>;
  enum Side { kChampion, kChallenger };
  enum class Verdict { Open, Keep, Replace };

  /// The side that is to run the next slice.
  Side draw();
  void record(Side side, uint64_t workItems, Duration time);

  Verdict verdict() const;
  /// How much longer the challenger's slices have taken than the champion would have.
  Duration loss() const { return loss_; }

 private:
  struct Tally {
    unsigned slices = 0;
    double workItems = 0;
    Duration time{};

    bool isEnough() const;
  };

  std::array<Tally, 2> round_;
  unsigned wins_ = 0;
  unsigned defeats_ = 0;
  Duration loss_{};
  uint64_t draws_ = 0;
};

}  // namespace weft::platform
