// How sub-groups run: each in lock step, which is beyond the specification, and each whatever the others wait for.

#include <numeric>

#include "conformance/support/kit.h"

namespace weft::test {
namespace {

struct Layout {
  size_t subGroupSize;
  Sizes group;
};

class SubGroups : public testing::TestWithParam<Layout> {
 protected:
  static size_t size() { return GetParam().subGroupSize; }
  static size_t groupSize() {
    return std::accumulate(GetParam().group.begin(), GetParam().group.end(), 1, std::multiplies());
  }
  static size_t count() { return 2 * groupSize(); }

  /// Runs `body` in two groups, and returns each work-item's `result`. `s` and `g` are its group's own, and zero.
  static std::vector<int> run(const std::string& body) {
    const Buffer<int> results(count());
    Sizes global = GetParam().group;
    global[0] *= 2;
    Kernel(R"(__attribute__((intel_reqd_sub_group_size(SIZE)))
    kernel void k(global int* results, global int* g, local int* s) {
      const int i = get_local_linear_id(), lane = get_sub_group_local_id(), own = get_sub_group_id();
      const int first = get_group_id(0) * get_local_size(0) * get_local_size(1);
      int result = s[i] = 0;
      g += first;
      barrier(CLK_LOCAL_MEM_FENCE);)" +
               body + "results[first + i] = result; }",
           "-cl-std=CL3.0 -DSIZE=" + std::to_string(size()))
        .run({global, GetParam().group}, results, Buffer<int>(count()), Local{groupSize() * sizeof(int)});
    return results.read();
  }

  static std::vector<int> each(auto make) {
    return tabulate(count(), [&](size_t index) { return static_cast<int>(make(index % groupSize())); });
  }
};

TEST_P(SubGroups, ScanInPlainMemoryWithoutBarriers) {
  EXPECT_EQ(run(R"(s[i] = lane;
                   for (int step = 1; step < SIZE; step *= 2) if (lane >= step) s[i] += s[i - step];
                   result = s[i ^ 1];)"),
            each([](size_t i) { return (i ^ 1) % size() * ((i ^ 1) % size() + 1) / 2; }));
}

TEST_P(SubGroups, AllReadACounterBeforeOneAdvancesIt) {
  EXPECT_EQ(run(R"(for (int round = 0; round < own + 2; ++round) {
                     result += g[own];
                     if (lane == 0) g[own] += 5;
                   })"),
            each([](size_t i) { return 5 * (i / size() + 1) * (i / size() + 2) / 2; }));
}

TEST_P(SubGroups, TheLaterOfTwoStoresStays) {
  EXPECT_EQ(run("g[i] = 1; g[i - lane + (lane + 1) % SIZE] = lane + 10; result = g[i];"),
            each([](size_t i) { return (i + size() - 1) % size() + 10; }));
}

TEST_P(SubGroups, AllCountBeforeAnyReadsTheCount) {
  EXPECT_EQ(run("atomic_inc(s + own); result = atomic_or(s + own, 0);"), each([](size_t) { return size(); }));
}

TEST_P(SubGroups, AllLeaveALoopBeforeAnyGoesOn) {
  EXPECT_EQ(run("int round = 0; do g[i] = ++round; while (round <= lane); result = g[i - lane + SIZE - 1];"),
            each([](size_t) { return size(); }));
}

TEST_P(SubGroups, ALoopOfAtomicsStaysInStep) {
  EXPECT_EQ(
      run("for (int round = 0; round < own + 2; ++round) atomic_inc(g + i), result += atomic_or(g + (i ^ 1), 0);"),
      each([](size_t i) { return (i / size() + 2) * (i / size() + 3) / 2; }));
}

TEST_P(SubGroups, FloatsAreAddedInOrder) {
  EXPECT_EQ(run(R"(global atomic_float* sums = (global atomic_float*)g;
                   atomic_fetch_add(sums + i, 1e8f);
                   atomic_fetch_add(sums + (i ^ 1), -1e8f);
                   atomic_fetch_add(sums + i, 1.0f);
                   result = as_float(g[i]);)"),
            each([](size_t) { return 1; }));
}

TEST_P(SubGroups, AllReadAStructureBeforeAnyWritesOne) {
  for (const size_t words : {1, 3, 64, 150}) {
    EXPECT_EQ(run("typedef struct { int words[" + std::to_string(words) + R"(]; } Record;
                   local Record records[64];
                   for (int at = 0; at < sizeof(Record) / 4; ++at) records[i].words[at] = i;
                   records[i] = records[i ^ 1];
                   for (int at = 0; at < sizeof(Record) / 4; ++at) result += records[i].words[at];)"),
              each([&](size_t i) { return (i ^ 1) * words; }));
  }
}

TEST_P(SubGroups, AMoveMayOverlapItself) {
  EXPECT_EQ(run(R"(local int rows[64][200];
                   for (int at = 0; at < 200; ++at) rows[i][at] = at;
                   __builtin_memmove(rows[i] + lane % 3, rows[i] + 1, 20 * sizeof(int) * (i % 10));
                   for (int at = 0; at < 20 * (i % 10); ++at) result += rows[i][lane % 3 + at] == at + 1;)"),
            each([](size_t i) { return 20 * (i % 10); }));
}

TEST_P(SubGroups, EachWaitsForTheOneAfterIt) {
  EXPECT_EQ(run(R"(volatile local atomic_int* totals = (volatile local atomic_int*)s;
                   if (lane == 0 && own + 1 < get_num_sub_groups()) while (!(result = atomic_load(totals + own + 1)));
                   result = sub_group_broadcast(result, 0) + sub_group_reduce_add(1);
                   if (lane == 1) atomic_store(totals + own, result);
                   barrier(CLK_LOCAL_MEM_FENCE);
                   result += s[0];)"),
            each([](size_t i) { return 2 * groupSize() - i / size() * size(); }));
}

TEST_P(SubGroups, TwoPassATokenBackAndForth) {
  EXPECT_EQ(run(R"(for (int turn = 1 - own; own < 2 && turn < 10; turn += 2) {
                     while (atomic_or(g, 0) != turn);
                     sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
                     result += turn;
                     if (lane == 0) atomic_inc(g);
                   })"),
            each([](size_t i) { return i < size()       ? 25
                                       : i < 2 * size() ? 20
                                                        : 0; }));
}

TEST_P(SubGroups, LockStepHoldsNoOneBackWhoIsAwaited) {
  EXPECT_EQ(run(R"(while (atomic_cmpxchg(g, 0, 1) != 0);
                   g[1] += 1;
                   g[2] += g[1];
                   atomic_xchg(g, 0);
                   barrier(CLK_GLOBAL_MEM_FENCE);
                   result = g[2];)"),
            each([](size_t) { return groupSize() * (groupSize() + 1) / 2; }));
}

INSTANTIATE_TEST_SUITE_P(, SubGroups,
                         testing::Values(Layout{8, {1, 32}}, Layout{8, {24}}, Layout{32, {64}}, Layout{16, {4, 8}}));

}  // namespace
}  // namespace weft::test
