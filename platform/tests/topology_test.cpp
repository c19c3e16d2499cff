#include "platform/topology.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

namespace weft::platform {
namespace {

using executors::CpuList;

CpuList range(unsigned first, unsigned end) {
  CpuList cpus(end - first);
  std::iota(cpus.begin(), cpus.end(), first);
  return cpus;
}

/// The workers whose shares `own` takes from, in order.
std::vector<unsigned> stealingOrder(const std::vector<executors::Place>& places, unsigned own) {
  std::vector<unsigned> order;
  executors::Splits(places).walk(
      own, places.size(), [](unsigned) { return true; }, [&](unsigned each) { order.push_back(each); },
      [](unsigned) {});
  return order;
}

CpuList firstVictims(const std::vector<executors::Place>& places, unsigned own, unsigned count) {
  std::vector<unsigned> order = stealingOrder(places, own);
  order.resize(count);
  std::ranges::sort(order);
  return order;
}

TEST(Topology, WorkersOfTwoSocketsKeepToTheirOwn) {
  const auto places = Topology("package:2 numa:1 l3:12 core:8 pu:1").placeWorkers(range(0, 192), 192, 0);
  EXPECT_EQ(places[95].cpus, range(0, 96));
  EXPECT_EQ(places[96].cpus, range(96, 192));
  EXPECT_EQ(firstVictims(places, 101, 1), CpuList{101});
  EXPECT_EQ(firstVictims(places, 101, 8), range(96, 104));
  EXPECT_EQ(firstVictims(places, 101, 96), range(96, 192));
  EXPECT_EQ(firstVictims(places, 101, 192), range(0, 192));
}

TEST(Topology, StealingLeavesANodeAndASocketLast) {
  const auto places = Topology("package:2 group:4 numa:1 core:12 pu:2").placeWorkers(range(0, 192), 192, 0);
  EXPECT_EQ(places[50].cpus, range(48, 72));
  EXPECT_EQ(firstVictims(places, 51, 2), range(50, 52));
  EXPECT_EQ(firstVictims(places, 51, 24), range(48, 72));
  EXPECT_EQ(firstVictims(places, 51, 96), range(0, 96));
}

TEST(Topology, UnequalClustersAreSplitWhereTheyMeet) {
  // Six cores with two threads each, and two clusters of four small cores.
  CpuList cpus = {0, 1, 4, 5, 8, 9, 12, 13, 16, 17, 20, 21};
  std::ranges::copy(range(24, 32), std::back_inserter(cpus));
  const auto places = Topology("l3:1 l2:8 pu:4").placeWorkers(cpus, 20, 0);
  EXPECT_EQ(places[0].cpus, cpus);
  EXPECT_EQ(firstVictims(places, 11, 2), range(10, 12));
  EXPECT_EQ(firstVictims(places, 13, 4), range(12, 16));
  EXPECT_EQ(firstVictims(places, 19, 4), range(16, 20));
}

TEST(Topology, EachProcessStartsOnTheNodeThatItIsOn) {
  const Topology machine("package:4 numa:1 core:8 pu:1");
  EXPECT_EQ(machine.placeWorkers(range(0, 32), 32, 20)[0].cpus, range(16, 24));
  EXPECT_EQ(machine.placeWorkers(range(0, 32), 32, 20)[31].cpus, range(8, 16));
}

TEST(Topology, FewWorkersAreSpreadOverAllNodesAndManyShareThem) {
  const Topology machine("package:4 numa:1 core:8 pu:1");
  EXPECT_EQ(machine.placeWorkers(range(0, 32), 1, 0)[0].cpus, range(0, 32));
  EXPECT_EQ(machine.placeWorkers(range(0, 32), 2, 0)[1].cpus, range(16, 32));
  EXPECT_EQ(machine.placeWorkers(range(6, 10), 100, 0)[99].cpus, range(8, 10));
}

}  // namespace
}  // namespace weft::platform
