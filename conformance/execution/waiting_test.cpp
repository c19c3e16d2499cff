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

TEST(Waiting, APollMayCopyAStructureOrCount) {
  for (const char* body : {R"(Mail got = {0};
                              if (rank > 0) do got = boxes[rank - 1]; while (!got.isReady);
                              got.words[rank % 7] += 1;
                              for (int word = 0; word < 7; ++word) boxes[rank].words[word] = got.words[word];
                              mem_fence(CLK_GLOBAL_MEM_FENCE);
                              boxes[rank].isReady = 1;)",
                           R"(while (rank > 0 && !(atomic_add(&boxes[rank - 1].isReady, 2) & 1));
                              for (int word = 0; word < 7; ++word)
                                boxes[rank].words[word] = (rank ? boxes[rank - 1].words[word] : 0) + (word == rank % 7);
                              mem_fence(CLK_GLOBAL_MEM_FENCE);
                              atomic_inc(&boxes[rank].isReady);)"}) {
    const Buffer<cl_int> boxes(8 * 70);
    Kernel(std::string(R"(typedef struct { int isReady, words[7]; } Mail;
                          kernel void k(volatile global Mail* boxes) { const int rank = get_global_id(0);)") +
           body + "}")
        .run({70, 1}, boxes);
    const std::vector<cl_int> got = boxes.read();
    EXPECT_EQ(std::vector(got.end() - 7, got.end()), std::vector(7, 10)) << body;
  }
}

TEST(Waiting, ACopyBetweenFencesIsAPoll) {
  const Buffer<cl_int> turns(9);
  Kernel(R"(typedef struct { int words[9]; } Turns;
            kernel void k(global Turns* turns, int which) {
              Turns seen;
              do { mem_fence(CLK_GLOBAL_MEM_FENCE); seen = *turns; } while (seen.words[which] != get_global_id(0));
              turns->words[which] += 1;
              mem_fence(CLK_GLOBAL_MEM_FENCE);
            })")
      .run({32, 32}, turns, 1);
  EXPECT_EQ(turns.read()[1], 32);
}

// Each has a place at which a barrier of the driver's own would stop the holder of the turn.
TEST(Waiting, WorkItemsMayTakeTurnsAtLocalMemory) {
  for (const char* turn : {"const int ticket = atomic_inc(state); while (atomic_add(state + 1, 0) != ticket); s[0] += "
                           "1; atomic_inc(state + 1);",
                           "for (bool done = false; !done;) if (s[0] == i) { mem_fence(CLK_GLOBAL_MEM_FENCE); s[0] = i "
                           "+ 1; done = true; }",
                           "while (atomic_cmpxchg(state, 0, 1)); s[0] += 1; while (atomic_cmpxchg(state, 1, 0) != 1);",
                           "while (atomic_or(state, 1) & 1); atomic_add(state, 2); s[0] += 1; atomic_and(state, ~1);",
                           R"(if (!atomic_cmpxchg(state, 0, 1)) { s[0] += 1; atomic_xchg(state, 0); }
           else { while (atomic_cmpxchg(state, 0, 1)); s[1] = 1; s[0] += 1; atomic_xchg(state, 0); })",
                           R"(while (atomic_xchg(state, 1));
           for (int round = 0; round < rounds; ++round) {
             atomic_xchg(state, 0);
             if ((i + round) % 3 == 0) s[1 + i] = round;
             while (atomic_xchg(state, 1));
           }
           s[0] += 1; atomic_xchg(state, 0);)",
                           "if (i == 0) { s[0] = 16; mem_fence(CLK_LOCAL_MEM_FENCE); atomic_xchg(state, 1); } while "
                           "(!atomic_add(state, 0));",
                           R"(int one = 1;
           if (i < 8) { one = sub_group_reduce_max(1); while (atomic_cmpxchg(state, 0, 1)); }
           else while (atomic_xchg(state, 1));
           *(volatile int*)(state + 2) += one; s[0] = state[2]; atomic_xchg(state, 0);)",
                           "while (s[0] != i) s[1 + i] = 1; s[0] = i + 1;",
                           "for (int j = 0; j < i;) if (s[1 + j]) ++j; s[0] += 1; s[1 + i] = 1;",
                           R"(int one = 1;
           if (i < 8) { one = sub_group_reduce_max(1); while (atomic_cmpxchg(state, 0, 1)); }
           else while (atomic_xchg(state, 1));
           s[0] += one; atomic_xchg(state, 0);)",
                           R"(for (int round = 0;;) {
             barrier(CLK_GLOBAL_MEM_FENCE);
             while (atomic_cmpxchg(state, 0, 1));
             if (++round == rounds) break;
             atomic_xchg(state, 0);
           }
           for (int word = 1; word < 4; ++word) state[word] = state[word] * 3 + state[word - 1] / (i + word);
           s[0] += 1; atomic_xchg(state, 0);)"}) {
    const Buffer<cl_int> total(1);
    Kernel(std::string(R"(kernel void k(global int* total, global int* state, int rounds) {
                            volatile local int s[17];
                            const int i = get_local_id(0);
                            s[i] = s[16] = 0;
                            barrier(CLK_LOCAL_MEM_FENCE);)") +
               turn + "barrier(CLK_LOCAL_MEM_FENCE); *total = s[0]; }",
           "-cl-std=CL3.0")
        .run({16, 16}, total, Buffer<cl_int>(4), 25);
    EXPECT_EQ(total.read().front(), 16) << turn;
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
