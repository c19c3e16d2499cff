// Beyond the specification: under `loop`, code with volatile local memory runs as a GPU's warps would run it.

#include <numeric>

#include "conformance/support/kit.h"

namespace weft::test {
namespace {

class Warps : public testing::TestWithParam<Sizes> {
 protected:
  static constexpr size_t kGroups = 3;

  void SetUp() override {
    if (const char* executor = getenv("WEFT_EXECUTOR"); executor && executor != std::string("loop")) {
      GTEST_SKIP() << "only `loop` runs warps in lock step";
    }
  }

  static size_t groupSize() { return std::accumulate(GetParam().begin(), GetParam().end(), 1, std::multiplies()); }

  /// Runs `body` with `s[i]` holding `in[i]` for its group, and returns what each work-item then has in `result`.
  static std::vector<int> run(const std::string& body, const std::vector<int>& input) {
    const Buffer<int> values(input);
    Sizes global = GetParam();
    global[0] *= kGroups;
    Kernel(R"(kernel void k(global int* values, volatile local int* s, global int* ones) {
      const int size = get_local_size(0) * get_local_size(1) * get_local_size(2);
      const int i = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
      int result = s[i] = values[get_group_id(0) * size + i];
      barrier(CLK_LOCAL_MEM_FENCE);)" +
           body + "values[get_group_id(0) * size + i] = result; }")
        .run({global, GetParam()}, values, Local{groupSize() * sizeof(int)}, Buffer<int>(100 * 128, 1));
    return values.read();
  }

  const std::vector<int> input_ =
      tabulate(kGroups * groupSize(), [](size_t index) { return static_cast<int>(index * index % 101); });
};

TEST_P(Warps, TheLastWarpOfAReductionNeedsNoBarriers) {
  const std::vector<int> got = run(R"(
    if (i < 32) {
      s[i] += s[i + 32];
      s[i] += s[i + 16];
      s[i] += s[i + 8];
      if (i < 4) s[i] += s[i + 4];
      for (int step = 2; step > 0; step /= 2) if (i < step) s[i] += s[i + step];
      result = s[0];
    })",
                                   input_);
  for (size_t first = 0; first < input_.size(); first += groupSize()) {
    const int sum = std::accumulate(&input_[first], &input_[first] + 64, 0);
    EXPECT_EQ(std::vector(&got[first], &got[first] + 32), std::vector(32, sum));
  }
}

TEST_P(Warps, StayInStepInAKernelWithSubGroupsAndALock) {
  const std::vector<int> got = run(R"(
    const int one = sub_group_any(1) != 0;
    if (i == 0) {
      while (atomic_cmpxchg(ones, 1, 0) != 1) {}
      atomic_xchg(ones, 1);
    }
    s[i] = result + one;
    result = s[i ^ 16];)",
                                   input_);
  for (size_t index = 0; index < input_.size(); ++index) {
    ASSERT_EQ(got[index], input_[index ^ 16] + 1) << index;
  }
}

TEST_P(Warps, EachWarpScansItsOwnValues) {
  std::vector<int> expected(input_.size());
  for (size_t first = 0; first < input_.size(); first += 32) {
    std::partial_sum(&input_[first], &input_[first] + 32, &expected[first]);
  }
  EXPECT_EQ(
      run("for (int step = 1; step < 32; step *= 2) if (i % 32 >= step) s[i] += s[i - step]; result = s[i];", input_),
      expected);
}

TEST_P(Warps, MeetAgainAfterALongLoopThatHalfOfThemSkip) {
  EXPECT_EQ(run(R"(if (i % 2) for (int row = 0; row < 100; ++row) result += ones[row * 128 + i];
                   s[i] = result;
                   result = s[i ^ 1];)",
                input_),
            tabulate(input_.size(), [&](size_t index) { return input_[index ^ 1] + (index % 2 == 0 ? 100 : 0); }));
}

TEST_P(Warps, MeetBetweenTwoTestsOfOneCondition) {
  EXPECT_EQ(run(R"(const bool isOdd = i % 2;
                   if (isOdd) ones[get_group_id(0) * size + i] = 2;
                   s[i] = -i;
                   if (isOdd) result = s[i - 1]; else result = s[i + 1] * ones[1000];)",
                input_),
            tabulate(input_.size(), [&](size_t index) { return -static_cast<int>(index % groupSize() ^ 1); }));
}

TEST_P(Warps, MaySearchWhatTheyHaveJustWritten) {
  EXPECT_EQ(run(R"(s[i] = 2 * (i % 32);
                   for (result = 0; s[i / 32 * 32 + result] < i % 32;) ++result;)",
                input_),
            tabulate(input_.size(), [](size_t index) -> int { return (index % 32 + 1) / 2; }));
}

TEST_P(Warps, StayInStepAfterTakingALock) {
  EXPECT_EQ(run(R"(while (atomic_xchg(ones, 0) == 0);
                   atomic_xchg(ones, 1);
                   s[i] = result + 1;
                   result = s[i ^ 1];)",
                input_),
            tabulate(input_.size(), [&](size_t index) { return input_[index ^ 1] + 1; }));
}

TEST_P(Warps, StayInStepBetweenALockAndAnotherAtomic) {
  EXPECT_EQ(run(R"(if (i == 0) { while (atomic_xchg(ones, 0) == 0); atomic_xchg(ones, 1); }
                   s[i] = result + 1;
                   result = s[i ^ 1];
                   atomic_inc(ones + 1 + i);)",
                input_),
            tabulate(input_.size(), [&](size_t index) { return input_[index ^ 1] + 1; }));
}

TEST_P(Warps, StayInStepAcrossFencesInALoopWhoseBoundIsLoaded) {
  EXPECT_EQ(run(R"(for (int round = 0; round < ones[0] + 2; ++round) {
                     s[i] = result + 1;
                     mem_fence(CLK_LOCAL_MEM_FENCE);
                     result = s[i ^ 1];
                     if (i == 0) ones[1 + get_group_id(0)] = s[0];
                   })",
                input_),
            tabulate(input_.size(), [&](size_t index) { return input_[index ^ 1] + 3; }));
}

TEST_P(Warps, StayInStepAfterPollingAnEarlierGroup) {
  EXPECT_EQ(run(R"(global int* flag = ones + get_group_id(0);
                   if (i == 0 && flag != ones) while (atomic_cmpxchg(flag - 1, 0, 0) == 1);
                   s[i] = result + 1;
                   result = s[i ^ 1];
                   if (i == 0) atomic_inc(flag);)",
                input_),
            tabulate(input_.size(), [&](size_t index) { return input_[index ^ 1] + 1; }));
}

INSTANTIATE_TEST_SUITE_P(GroupShapes, Warps,
                         testing::Values(Sizes{96}, Sizes{32, 2}, Sizes{16, 4}, Sizes{12, 8}, Sizes{48, 2},
                                         Sizes{4, 4, 4}, Sizes{1, 64}));

}  // namespace
}  // namespace weft::test
