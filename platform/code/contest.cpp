#include "platform/code/contest.h"

#include <algorithm>

namespace weft::platform {
namespace {

using namespace std::chrono_literals;

constexpr unsigned kSlicesPerRound = 4;
constexpr auto kTimePerRound = 1ms;

/// A round is won by taking no more than this share of the champion's time. One lost by the factor below counts twice.
constexpr double kClearGain = 0.95;
constexpr double kRout = 1.5;

constexpr unsigned kWinsNeeded = 8;
constexpr unsigned kDefeatsAllowed = 2;

}  // namespace

bool Contest::Tally::isEnough() const { return slices >= kSlicesPerRound && time >= kTimePerRound; }

Contest::Side Contest::draw() {
  if (round_[kChampion].isEnough() != round_[kChallenger].isEnough()) {
    return round_[kChampion].isEnough() ? kChallenger : kChampion;
  }
  // Taking turns would give one side the first slice of each launch, or every other row.
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  return ++draws_ * kGoldenRatio >> 63 == 0 ? kChampion : kChallenger;
}

void Contest::record(Side side, uint64_t workItems, Duration time) {
  Tally& tally = round_.at(side);
  tally = {tally.slices + 1, tally.workItems + static_cast<double>(workItems), tally.time + time};
  const auto& [champion, challenger] = round_;
  if (!champion.isEnough() || !challenger.isEnough()) {
    return;
  }
  const Duration expected = champion.time * challenger.workItems / champion.workItems;
  loss_ += std::max(challenger.time - expected, Duration());
  if (challenger.time <= expected * kClearGain) {
    ++wins_;
  } else {
    defeats_ += challenger.time > expected * kRout ? 2 : 1;
  }
  round_ = {};
}

Contest::Verdict Contest::verdict() const {
  return defeats_ > kDefeatsAllowed ? Verdict::Keep : wins_ >= kWinsNeeded ? Verdict::Replace : Verdict::Open;
}

}  // namespace weft::platform
