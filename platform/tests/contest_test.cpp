#include "platform/code/contest.h"

#include <gtest/gtest.h>

#include <random>

namespace weft::platform {
namespace {

using Verdict = Contest::Verdict;

/// Slices whose cost rises along a launch, as over a triangle, on a machine that now and then takes the core away.
Contest play(double challengerShare, unsigned seed) {
  constexpr unsigned kSlicesPerLaunch = 64;
  std::minstd_rand random(seed);
  Contest contest;
  for (unsigned slice = 0; contest.verdict() == Verdict::Open; ++slice) {
    const Contest::Side side = contest.draw();
    const double work = 20e-6 * (1 + static_cast<double>(slice % kSlicesPerLaunch) / kSlicesPerLaunch);
    const double stall = random() % 2000 == 0 ? 4e-3 : 0;
    contest.record(side, 100, Contest::Duration(work * (side == Contest::kChallenger ? challengerShare : 1) + stall));
  }
  return contest;
}

unsigned countReplacements(double challengerShare) {
  unsigned count = 0;
  for (unsigned seed = 1; seed <= 100; ++seed) {
    count += play(challengerShare, seed).verdict() == Verdict::Replace ? 1 : 0;
  }
  return count;
}

TEST(Contest, AClearlyFasterChallengerWinsDespiteNoise) { EXPECT_GE(countReplacements(0.75), 90U); }

TEST(Contest, AnEqualOrSlowerOneDoesNot) {
  EXPECT_EQ(countReplacements(1), 0U);
  EXPECT_EQ(countReplacements(1.2), 0U);
}

TEST(Contest, AFarSlowerOneIsDroppedHavingCostLittle) {
  const Contest contest = play(15, 1);
  EXPECT_EQ(contest.verdict(), Verdict::Keep);
  EXPECT_GT(contest.loss().count(), 1e-3);
  EXPECT_LT(contest.loss().count(), 10e-3);
}

TEST(Contest, SlicesOfDifferentSizesAreComparedByTheWorkItem) {
  Contest contest;
  while (contest.verdict() == Verdict::Open) {
    const Contest::Side side = contest.draw();
    const bool isChampion = side == Contest::kChampion;
    contest.record(side, isChampion ? 100 : 400, Contest::Duration(isChampion ? 1e-4 : 2e-4));
  }
  EXPECT_EQ(contest.verdict(), Verdict::Replace);
}

}  // namespace
}  // namespace weft::platform
