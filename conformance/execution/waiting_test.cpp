// Work-items and groups that wait for each other, in ways that need no more than that earlier ones run first.

#include <numeric>

#include "conformance/support/kit.h"

namespace weft::test {
namespace {

constexpr cl_int kItems = 96;

struct Lock {
  const char* take;
  const char* release;
};

class Locks : public testing::TestWithParam<Lock> {};

TEST_P(Locks, LetEachWorkItemInOnce) {
  for (const size_t group : {1, 32}) {
    const Buffer<cl_int> state(3);
    Kernel(std::string(R"(kernel void k(volatile global int* state, int zero) {
             volatile global int* lock = state + 1;
             int seen, got = 0;)") +
           GetParam().take + "{ state[0] += 1; mem_fence(CLK_GLOBAL_MEM_FENCE);" + GetParam().release + "; } }")
        .run({kItems, group}, state, 0);
    EXPECT_EQ(state.read(), (std::vector{kItems, 0, 0})) << "in groups of " << group;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Kinds, Locks,
    testing::Values(
        Lock{"for (int tries = 0; tries < 2000000000 && !got; ++tries) got = !atomic_cmpxchg(lock, 0, 1); if (got)",
             "atomic_xchg(lock, 0)"},
        Lock{"while (atomic_inc(lock) != 0) { atomic_dec(lock); while (*lock); }", "atomic_dec(lock)"},
        Lock{"while (atomic_add(lock, 2) >= 2);", "atomic_xchg(lock, 0)"},
        Lock{"do seen = state[2]; while (atomic_cmpxchg(lock, seen, 1) != seen);", "atomic_xchg(lock, 0)"},
        Lock{"do { do seen = *lock; while (atomic_cmpxchg(lock, seen, seen | 1) != seen); } while (seen & 1);",
             "atomic_and(lock, ~1)"},
        Lock{"do while (atomic_add(lock, zero)); while (atomic_xchg(lock, 1));", "atomic_xchg(lock, 0)"}));

TEST(Waiting, EachGroupMayPollTheOneBeforeIt) {
  for (const char* read : {"atomic_add(before, zero)", "*before", "atomic_cmpxchg(before, -1, -1)"}) {
    const Buffer<cl_int> counts(kItems);
    Kernel(std::string(R"(kernel void k(volatile global int* counts, int zero) {
             // Memory is adjacent along y, but the order of groups runs along x.
             const int x = get_global_id(0), y = get_global_id(1), rank = y * 6 + x;
             volatile global int* before = counts + (rank - 1) % 6 * 16 + (rank - 1) / 6;
             int count = 0;
             while (rank > 0 && !(count = )") +
           read + ")); atomic_xchg(&counts[x * 16 + y], count + 1); }")
        .run({{6, 16}, {1, 1}}, counts, 0);
    EXPECT_EQ(counts.read(), tabulate(kItems, [](size_t place) -> cl_int { return place % 16 * 6 + place / 16 + 1; }))
        << read;
  }
}

TEST(Waiting, WhatIsReadUnderATryLockIsKeptForEachHolder) {
  constexpr size_t kWidth = 1024;
  constexpr cl_int kRows = 50;
  for (const std::string pause : {"for (int row = 0; row < rows; ++row) sum += ones[row * 1024 + id] * ticket;",
                                  "barrier(CLK_GLOBAL_MEM_FENCE); sum = rows * ticket;"}) {
    const Buffer<cl_int> sums(kWidth);
    const Buffer<cl_int> state(2);
    const bool isBarrier = pause.starts_with("barrier");
    Kernel(R"(kernel void k(global int* sums, global int* state, global const int* ones, int rows) {
             const int id = get_global_id(0);
             int sum = 0, ticket = 0;
             if (atomic_xchg(state, 1) == 0) { ticket = ++state[1]; atomic_xchg(state, 0);)" +
           (isBarrier ? "}" + pause : pause + "}") + "sums[id] = sum; }")
        .run({kWidth, 128}, sums, state, Buffer<cl_int>(kRows * kWidth, 1), kRows);
    std::vector<cl_int> got = sums.read();
    std::erase(got, 0);
    std::ranges::sort(got);
    EXPECT_EQ(got, tabulate(state.read()[1], [](size_t rank) -> cl_int { return (rank + 1) * kRows; }));
    EXPECT_FALSE(got.empty());
  }
}

TEST(Waiting, AQueueOfWorkIsEmptiedOnce) {
  const Buffer<cl_int> visits(1000);
  Kernel(R"(kernel void k(global int* visits, global int* next, int count) {
    for (int job; (job = atomic_inc(next)) < count;) visits[job] += job;
  })")
      .run({64, 32}, visits, Buffer<cl_int>(1), 1000);
  EXPECT_EQ(visits.read(), tabulate(1000, [](size_t job) -> cl_int { return job; }));
}

}  // namespace
}  // namespace weft::test
