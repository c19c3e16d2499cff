// Jumps of any shape, around barriers and sub-group functions, give what each work-item would compute alone.

#include "conformance/support/kit.h"

namespace weft::test {
namespace {

constexpr size_t kItems = 256;
constexpr size_t kGroup = 64;
constexpr cl_uint kRows = 100;

cl_uint seedOf(size_t item) { return item * 2654435761U >> 7; }
cl_uint cellAt(size_t index) { return index * 40503U % 1000; }

cl_uint columnSum(size_t item) {
  cl_uint sum = 0;
  for (size_t row = 0; row < kRows; ++row) {
    sum += cellAt(row * kItems + item);
  }
  return sum;
}

/// Runs `body` on `s`, which starts as the work-item's seed. `COLUMN` is a loop that `loop` puts barriers into.
std::vector<cl_uint> run(const std::string& body) {
  const Buffer<cl_uint> values(tabulate(kItems, seedOf));
  Kernel(R"(
    #define COLUMN for (int row = 0; row < rows; ++row) s += cells[row * 256 + id]
    #define SYNC barrier(CLK_LOCAL_MEM_FENCE)
    kernel void k(global uint* values, global uint* trace, global const uint* cells, int rows) {
      local uint shared[64];
      const uint id = get_global_id(0), lid = get_local_id(0);
      uint s = values[id];)" +
             body + "values[id] = s; }",
         "-cl-std=CL3.0")
      .run({kItems, kGroup}, values, Buffer<cl_uint>(kItems), Buffer<cl_uint>(tabulate(kRows * kItems, cellAt)),
           cl_int{kRows});
  return values.read();
}

/// For each work-item, the sum of `values` over its sub-group.
std::vector<cl_uint> subGroupSums(const std::vector<cl_uint>& values) {
  return tabulate(kItems, [&](size_t item) {
    cl_uint sum = 0;
    for (size_t member = item / 8 * 8; member < item / 8 * 8 + 8; ++member) {
      sum += values[member];
    }
    return sum;
  });
}

TEST(ControlFlow, BothSidesOfAConditionalPauseMayContinue) {
  for (const bool walksColumn : {false, true}) {
    const auto expected = tabulate(kItems, [&](size_t item) {
      cl_uint s = seedOf(item);
      for (cl_uint round = 0; round < kRows; ++round) {
        s = round % 3 == 0 ? s + (walksColumn ? columnSum(item) : 9) : s * 5 + 1;
        s = (s & (round % 3 == 0 ? 4 : 8)) != 0 ? s : s * 3 + round;
      }
      return s;
    });
    EXPECT_EQ(run(std::string("for (int round = 0; round < rows; ++round) { if (round % 3 == 0) {") +
                  (walksColumn ? "COLUMN;" : "SYNC; s += 9;") + R"(
                if (s & 4) continue;
              } else {
                s = s * 5 + 1;
                if (s & 8) continue;
              }
              s = s * 3 + round;
              trace[id] += s;
            })"),
              expected);
  }
}

/// A machine of two states, which work-items enter and change between as their values say. They meet in `meeting`.
std::string twoStates(const std::string& meeting) {
  return R"(
    int left = rows / 10;
    if (s & 1) goto high;
    low: s = s * 3 + 1; trace[id] ^= s; goto meet;
    high: s = s * 5 + 2; trace[id] += s;
    meet: )" +
         meeting + R"(
    if (--left > 0) { if (s & 16) goto low; else goto high; })";
}

template <typename Meeting>
std::vector<cl_uint> expectTwoStates(Meeting meeting) {
  std::vector<cl_uint> s = tabulate(kItems, seedOf);
  for (cl_uint round = 0; round < kRows / 10; ++round) {
    for (cl_uint& value : s) {
      const bool isHigh = round == 0 ? (value & 1) != 0 : (value & 16) == 0;
      value = isHigh ? value * 5 + 2 : value * 3 + 1;
    }
    const std::vector<cl_uint> others = meeting(s);
    s = tabulate(kItems, [&](size_t item) { return s[item] ^ others[item] >> 3; });
  }
  return s;
}

TEST(ControlFlow, ACycleMayHaveTwoEntries) {
  EXPECT_EQ(run(twoStates("s ^= s >> 3;")), expectTwoStates([](const auto& s) { return s; }));
}

TEST(ControlFlow, ACycleWithTwoEntriesMayHoldBarriers) {
  EXPECT_EQ(run(twoStates("shared[lid] = s; SYNC; s ^= shared[63 - lid] >> 3; SYNC;")),
            expectTwoStates([](const auto& s) { return tabulate(kItems, [&](size_t item) { return s[item ^ 63]; }); }));
}

TEST(ControlFlow, ACycleWithTwoEntriesMayHoldSubGroupFunctions) {
  EXPECT_EQ(run(twoStates("s ^= sub_group_reduce_add(s) >> 3;")), expectTwoStates(subGroupSums));
}

TEST(ControlFlow, ASwitchMayJumpIntoALoop) {
  const auto expected = tabulate(kItems, [](size_t item) {
    cl_uint s = seedOf(item);
    for (cl_uint step = s % 3; step < 3 * kRows; ++step) {
      s = step % 3 == 0 ? s + 7 : step % 3 == 1 ? s * 3 : s ^ s >> 5;
    }
    return s;
  });
  EXPECT_EQ(run(R"(int left = rows;
              switch (s % 3) {
                do {
                  case 0: s += 7; trace[id] += s;
                  case 1: s *= 3; trace[id] ^= s;
                  default: s ^= s >> 5;
                } while (--left > 0);
              })"),
            expected);
}

TEST(Reconvergence, FollowsAColumnLoopThatSomeSkip) {
  const auto sums = tabulate(kItems, [](size_t item) { return seedOf(item) + (item % 3 == 0 ? columnSum(item) : 0); });
  EXPECT_EQ(run("if (id % 3 == 0) COLUMN; s = sub_group_reduce_add(s);"), subGroupSums(sums));
}

TEST(Reconvergence, FollowsAColumnLoopOfDifferentLengths) {
  const auto sums = tabulate(kItems, [](size_t item) {
    cl_uint s = seedOf(item);
    for (size_t row = 0; row < kRows - item % 7 * 13; ++row) {
      s += cellAt(row * kItems + item);
    }
    return s;
  });
  EXPECT_EQ(run("rows -= id % 7 * 13; COLUMN; s = sub_group_reduce_add(s);"), subGroupSums(sums));
}

TEST(Reconvergence, HoldsInEachIterationOfALoopWithAConditionalBarrier) {
  std::vector<cl_uint> s = tabulate(kItems, seedOf);
  for (cl_uint round = 0; round < kRows; ++round) {
    const std::vector<cl_uint> sums = subGroupSums(s);
    s = tabulate(kItems, [&](size_t item) {
      const cl_uint value = s[item] + (sums[item] >> 4);
      return round % 5 != 0 && (value & 1) != 0 ? value : value * 3;
    });
  }
  EXPECT_EQ(run(R"(for (int round = 0; round < rows; ++round) {
                s += sub_group_reduce_add(s) >> 4;
                if (round % 5 == 0) SYNC; else if (s & 1) continue;
                s *= 3;
                trace[id] += s;
              })"),
            s);
}

TEST(Reconvergence, ASubGroupBarrierBetweenTwoTestsOfOneConditionStaysOne) {
  EXPECT_EQ(run(R"(const bool isEven = lid % 2 == 0;
              if (isEven) trace[id] = 1; else shared[lid] = s;
              sub_group_barrier(CLK_LOCAL_MEM_FENCE);
              if (isEven) values[id] = shared[lid + 1]; else trace[id] = 2;
              if (isEven) return;)"),
            tabulate(kItems, [](size_t item) { return seedOf(item | 1); }));
}

TEST(EarlyReturns, FinishBeforeAnyOfARowOfConditionalBarriersOpens) {
  EXPECT_EQ(run(R"(if (lid < 27) { values[id] = s; return; }
                   #define STEP(n) if (trace[n] == 0) { barrier(CLK_GLOBAL_MEM_FENCE); s += n; }
                   STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6))"),
            tabulate(kItems, [](size_t item) { return seedOf(item) + (item % kGroup < 27 ? 0 : 21); }));
}

TEST(EarlyReturns, FromALoopFinishBeforeItsBarrierOpensThoughAVoteFollows) {
  EXPECT_EQ(run(R"(shared[lid] = 0;
                   SYNC;
                   for (int round = 0; round < rows; ++round) {
                     if (lid >= 32) { shared[lid] = 7; return; }
                     SYNC;
                     s = (round ? s : 0) + shared[lid + 32];
                     SYNC;
                   }
                   s = sub_group_reduce_max(s);
                   SYNC;)"),
            tabulate(kItems, [](size_t item) { return item % kGroup < 32 ? 7 * kRows : seedOf(item); }));
}

TEST(EarlyReturns, FromAnInnerLoopFinishBeforeItsBarrierOpensThoughTheOuterOneVotes) {
  for (const std::string leave :
       {"shared[lid] = 7;", "shared[lid] = 3; shared[lid ^ 1] = 7;", "shared[lid] = sub_group_reduce_max(7);"}) {
    EXPECT_EQ(run(R"(shared[lid] = 0;
                   uint sum = 0;
                   for (int turn = 0; turn < rows / 50; ++turn) {
                     sum = sub_group_reduce_max(sum);
                     if (trace[0] == 0) for (int round = 0; round < rows; ++round) {
                       SYNC;
                       sum += lid < 32 ? shared[lid + 32] : 0;
                       SYNC;
                       if (lid >= 32) { )" +
                  leave + R"( return; }
                     }
                   }
                   s = sub_group_reduce_max(sum);)"),
              tabulate(kItems, [](size_t item) { return item % kGroup < 32 ? 7 * (2 * kRows - 1) : seedOf(item); }))
        << leave;
  }
}

/// Rows of 4 are narrower than a sub-group, whose functions then wait as barriers do.
std::vector<cl_int> runInNarrowRows(const std::string& body) {
  const Buffer<cl_int> values(kGroup);
  Kernel(R"(kernel void k(global int* values, global const int* zeros) {
              local int shared[64];
              const int i = get_local_linear_id();)" +
             body + "}",
         "-cl-std=CL3.0")
      .run({{4, 16}, {4, 16}}, values, Buffer<cl_int>(kGroup + 1));
  return values.read();
}

TEST(EarlyReturns, FinishBeforeABarrierOnTheOtherSideOfABranchOpens) {
  for (const char* leave : {"if (zeros[i] == 0) return;", "return;"}) {
    EXPECT_EQ(runInNarrowRows(std::string(R"(shared[i] = 0;
                barrier(CLK_LOCAL_MEM_FENCE);
                for (int round = 0; round < 3 + zeros[64]; ++round) {
                  if (i >= 32) { shared[i] = sub_group_reduce_max(1);)") +
                              leave + "} else { barrier(CLK_LOCAL_MEM_FENCE); values[i] += shared[i + 32]; } }"),
              tabulate(kGroup, [](size_t item) { return item < 32 ? 3 : 0; }))
        << leave;
  }
}

TEST(Reconvergence, ABarrierThatNoOneReachesHurriesNoOne) {
  EXPECT_EQ(runInNarrowRows(R"(int x = 1;
              if (i < 32) { x = sub_group_reduce_add(x); if (zeros[0]) barrier(CLK_LOCAL_MEM_FENCE); }
              values[i] = sub_group_reduce_add(x);)"),
            tabulate(kGroup, [](size_t item) { return item < 32 ? 64 : 8; }));
}

}  // namespace
}  // namespace weft::test
