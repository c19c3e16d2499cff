#include "executors/loop/tiling.h"

#include <gtest/gtest.h>

namespace weft::executors {
namespace {

const compiler::KernelNeeds kNeeds{.mergesGroups = true, .tileLimit = {4096, 16, 1}, .tileStep = {16, 4, 1}};

TEST(Tiling, KeepsToTheStepAndTheLimitAndFeedsEveryWorker) {
  for (const Size3& range : {Size3{100'003, 1, 1}, Size3{1024, 1024, 1}, Size3{5, 999, 1}, Size3{130, 7, 300}}) {
    for (const unsigned workers : {1, 2, 64}) {
      const Size3 tile = chooseTile(range, kNeeds, workers, false);
      for (size_t axis = 0; axis < 3; ++axis) {
        EXPECT_EQ(tile[axis] % kNeeds.tileStep[axis], 0);
        EXPECT_LE(tile[axis], kNeeds.tileLimit[axis]);
      }
      EXPECT_GE(volume(tileCounts(range, tile)), 2 * workers);
    }
  }
}

TEST(Tiling, CutsASmallLaunchNoFinerThanTheGrain) {
  compiler::KernelNeeds needs = kNeeds;
  EXPECT_EQ(chooseTile({32, 1, 1}, needs, 8, false)[0], 4);
  needs.tileGrain = {8, 1, 1};
  EXPECT_EQ(chooseTile({32, 1, 1}, needs, 8, false)[0], 8);
}

TEST(Tiling, GrowsAlongTheLanesFirst) {
  EXPECT_EQ(chooseTile({2048, 2048, 1}, kNeeds, 2, false)[0], 2048);
  const compiler::KernelNeeds alongY{
      .mergesGroups = true, .laneAxis = 1, .tileLimit = {4096, 4096, 1}, .tileStep = {4, 16, 1}};
  EXPECT_EQ(chooseTile({2048, 2048, 1}, alongY, 2, false)[1], 2048);
}

}  // namespace
}  // namespace weft::executors
