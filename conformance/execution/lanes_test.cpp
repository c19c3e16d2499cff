// Work-items that run side by side in a vector give what they would alone.

#include <sys/mman.h>
#include <unistd.h>

#include <numeric>

#include "conformance/support/kit.h"

namespace weft::test {
namespace {

TEST(Lanes, AnUndefinedComponentLeavesItsNeighboursAlone) {
  constexpr size_t kItems = 70;
  const Buffer<cl_char> triples(tabulate(4 * kItems, [](size_t index) { return static_cast<cl_char>(index % 100); }));
  const Buffer<cl_char> pairs(2 * kItems);
  Kernel(
      "kernel void k(global char2* pairs, global char3* triples) { pairs[get_global_id(0)] = "
      "triples[get_global_id(0)].hi; }")
      .run({kItems}, pairs, triples);
  const std::vector<cl_char> got = pairs.read();
  for (size_t item = 0; item < kItems; ++item) {
    EXPECT_EQ(got[2 * item], static_cast<cl_char>((4 * item + 2) % 100)) << item;
  }
}

// With AVX-512, LLVM on its own never finishes compiling these.
TEST(Lanes, BytesThatComeFromArithmeticAreSpreadOut) {
  constexpr size_t kItems = 4096;
  const auto byteAt = [](size_t index) { return static_cast<cl_char>(index * 37 + index / 256); };
  const Buffer<cl_char> in(tabulate(4 * kItems, byteAt));
  const Buffer<cl_char> out(4 * kItems);
  Kernel(R"(kernel void k(global char2* out, global char2* in) {
    size_t i = get_global_id(0);
    out[i] = in[i] >> in[i + get_global_size(0)].x;
  })")
      .run({kItems}, out, in);
  EXPECT_EQ(out.read(), tabulate(4 * kItems, [&](size_t index) -> cl_char {
              return index < 2 * kItems ? byteAt(index) >> (byteAt(index / 2 * 2 + 2 * kItems) & 7) : 0;
            }));
  Kernel(R"(kernel void k(global char4* out, global char2* in) {
    size_t i = get_global_id(0);
    out[i] = (in[i] ^ in[i + get_global_size(0)]).xyxy;
  })")
      .run({kItems}, out, in);
  EXPECT_EQ(out.read(), tabulate(4 * kItems, [&](size_t index) -> cl_char {
              const size_t source = index / 4 * 2 + index % 2;
              return byteAt(source) ^ byteAt(source + 2 * kItems);
            }));
}

TEST(Lanes, AStridedLoadEndsAtItsLastLane) {
  const size_t page = sysconf(_SC_PAGESIZE);
  const size_t words = page / sizeof(cl_int);
  auto* memory = static_cast<cl_int*>(mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0));
  ASSERT_EQ(mprotect(memory + words, page, PROT_NONE), 0);
  std::iota(memory, memory + words, 0);
  const auto fenced = create(clCreateBuffer, context(), CL_MEM_USE_HOST_PTR, page, memory);
  constexpr size_t kItems = 64;
  for (const size_t stride : {2, 3, 4, 5}) {
    const cl_int first = words - 1 - stride * (kItems - 1);
    const Buffer<cl_int> got(kItems);
    Kernel(
        "kernel void k(global int* got, global int* in, int first) { size_t i = get_global_id(0); "
        "got[i] = in[first + i * STRIDE]; }",
        "-DSTRIDE=" + std::to_string(stride))
        .run({kItems}, got, fenced, first);
    EXPECT_EQ(got.read(), tabulate(kItems, [&](size_t item) -> cl_int { return first + item * stride; }));
  }
}

TEST(Lanes, EachSeesItsOwnValueOfASharedCounter) {
  constexpr size_t kItems = 1000;
  const Buffer<cl_uint> tickets(kItems);
  const Buffer<cl_uint> counter(1);
  Kernel(R"(kernel void k(global uint* tickets, global uint* counter) {
    if (get_global_id(0) % 3 != 0) tickets[atomic_add(counter, 2) / 2] += 1;
  })")
      .run({kItems}, tickets, counter);
  constexpr size_t kTaken = 666;
  EXPECT_EQ(counter.read()[0], 2 * kTaken);
  EXPECT_EQ(tickets.read(), tabulate(kItems, [](size_t ticket) -> cl_uint { return ticket < kTaken; }));
}

TEST(Lanes, AMaskedStoreKeepsTheLocalObjectsBesideIt) {
  const Buffer<cl_int> sums(40);
  Kernel(R"(kernel void k(global int* sums) {
    local int before[3], middle[5], after[3];
    const int lid = get_local_id(0);
    if (lid < 3) before[lid] = 100;
    if (lid < 3) after[lid] = 1000;
    if (lid >= 2 && lid < 7) middle[lid - 2] = lid;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[lid] = before[lid % 3] + middle[lid % 5] + after[lid % 3];
  })")
      .run({40, 40}, sums);
  EXPECT_EQ(sums.read(), tabulate(40, [](size_t lid) -> cl_int { return 1102 + lid % 5; }));
}

TEST(Lanes, AnAddressInPrivateMemoryOutlivesABarrier) {
  constexpr size_t kItems = 64;
  const Buffer<cl_int> values(tabulate(kItems, [](size_t item) -> cl_int { return item % 3; }));
  Kernel(R"(kernel void k(global int* values) {
    local int choices[64];
    struct { char tag; long wide; } own[4];
    const int lid = get_local_id(0);
    long* chosen = &own[values[lid]].wide;
    choices[lid] = values[lid];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i <= choices[63 - lid] + 2 && i < 4; ++i) own[i].tag = i, own[i].wide = 10 * lid + i;
    values[lid] = *chosen + own[choices[lid]].tag;
  })")
      .run({kItems, kItems}, values);
  EXPECT_EQ(values.read(), tabulate(kItems, [](size_t lid) -> cl_int { return 10 * lid + 2 * (lid % 3); }));
}

TEST(Lanes, WhatIsReadUnderALockDiffersForEach) {
  const Buffer<cl_int> seen(64);
  Kernel(R"(kernel void k(global int* seen) {
    local int lock, count;
    if (get_local_id(0) == 0) lock = count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (atomic_xchg(&lock, 1)) {}
    mem_fence(CLK_LOCAL_MEM_FENCE);
    const int mine = count++;
    mem_fence(CLK_LOCAL_MEM_FENCE);
    atomic_xchg(&lock, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    seen[mine] = 1;
  })")
      .run({64, 64}, seen);
  EXPECT_EQ(seen.read(), std::vector(64, 1));
}

TEST(Lanes, ThoseThatReturnHaveFinishedTheirLoopsByTheBarrier) {
  constexpr cl_int kRows = 100;
  const Buffer<cl_int> sums(64);
  Kernel(R"(kernel void k(global int* sums, global const int* ones, int rows) {
    local int shared[128];
    const int lid = get_local_id(0);
    if (lid >= 64) {
      int sum = lid;
      for (int row = 0; row < rows; ++row) sum += ones[row * 128 + lid];
      shared[lid] = sum;
      return;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[lid] = shared[lid + 64];
  })")
      .run({128, 128}, sums, Buffer<cl_int>(128 * kRows, 1), kRows);
  EXPECT_EQ(sums.read(), tabulate(64, [](size_t lid) -> cl_int { return lid + 64 + kRows; }));
}

TEST(Lanes, APrivateArraySurvivesWhereManyBranchesWithBarriersMeet) {
  const Buffer<cl_int> values(tabulate(64, [](size_t item) -> cl_int { return item; }));
  Kernel(
      R"(#define OR_IF(mode) if (n == mode) { values[g] += mode; barrier(CLK_GLOBAL_MEM_FENCE); values[g] *= mode; } else
  kernel void k(global int* values, int n) {
    const int g = get_global_id(0);
    int own[16];
    OR_IF(0) OR_IF(1) OR_IF(2) OR_IF(3) for (int i = 0; i < n; ++i) own[i] = g * 100 + i;
    if (n > 3) values[g] = own[values[g] % n];
  })")
      .run({64, 64}, values, 9);
  EXPECT_EQ(values.read(), tabulate(64, [](size_t item) -> cl_int { return item * 100 + item % 9; }));
}

TEST(Lanes, ACallThatStaysACallMayReadMemory) {
  const Buffer<cl_int> values(20);
  Kernel(R"(__attribute__((pure, cold, noinline)) int at(global int* table, int index) { return table[index]; }
  kernel void k(global int* values, global int* table, int index) { values[get_global_id(0)] = at(table, index); })")
      .run({20}, values, Buffer<cl_int>({5, 6, 7}), 2);
  EXPECT_EQ(values.read(), std::vector(20, 7));
}

TEST(Lanes, AValueReadBeforeItIsOverwrittenCrossesABarrier) {
  const Buffer<cl_int> values(256);
  Kernel(R"(kernel void k(global int* values, int writers) {
    local int shared;
    const int lid = get_local_id(0);
    if (lid == 0) shared = 5;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int old = lid == 0 ? shared : 0;
    if (lid < writers) shared = 100;
    barrier(CLK_LOCAL_MEM_FENCE);
    values[lid] = old + shared;
  })")
      .run({256, 256}, values, 1);
  EXPECT_EQ(values.read(), tabulate(256, [](size_t lid) -> cl_int { return lid == 0 ? 105 : 100; }));
}

TEST(Lanes, ASemaphoreOfCompareAndExchangeLetsAllThrough) {
  const Buffer<cl_int> state({2, 0});
  Kernel(R"(kernel void k(volatile global int* state) {
    int places;
    do places = state[0]; while (places == 0 || atomic_cmpxchg(state, places, places - 1) != places);
    atomic_inc(state + 1);
    atomic_inc(state);
  })")
      .run({32, 32}, state);
  EXPECT_EQ(state.read(), (std::vector{2, 32}));
}

TEST(Lanes, ALockInOneBitOfAWordLetsAllThrough) {
  const Buffer<cl_int> state({6, 0});
  Kernel(R"(kernel void k(volatile global int* state) {
    int seen = 0, expected;
    do expected = seen & ~1; while ((seen = atomic_cmpxchg(state, expected, expected | 1)) != expected);
    atomic_inc(state + 1);
    atomic_and(state, ~1);
  })")
      .run({32, 32}, state);
  EXPECT_EQ(state.read(), (std::vector{6, 32}));
}

TEST(Lanes, DivideExactlyByADivisorThatTheyShare) {
  const Kernel divide(R"(kernel void k(global uint* values, global const uint* divisor) {
    global uint* mine = values + 2 * get_global_id(0);
    mine[0] /= *divisor;
    mine[1] = (int)mine[1] / (int)*divisor;
  })");
  for (const cl_uint divisor : {1U, 3U, 49U, 65537U, 0x7fffffffU, 0x80000000U, 0xfffffff9U}) {
    // Multiples of the divisor and their neighbours, from the largest down.
    const auto dividends = tabulate(192, [&](size_t index) {
      return static_cast<cl_uint>((UINT32_MAX / divisor - index / 6) * divisor + index % 3 - 1);
    });
    const Buffer<cl_uint> values(dividends);
    divide.run({dividends.size() / 2}, values, Buffer<cl_uint>({divisor}));
    const auto expected = tabulate(dividends.size(), [&](size_t index) -> cl_uint {
      return index % 2 == 0 ? dividends[index] / divisor
                            : static_cast<cl_int>(dividends[index]) / static_cast<cl_int>(divisor);
    });
    EXPECT_EQ(values.read(), expected) << divisor;
  }
}

TEST(Lanes, DivideLongsExactlyOnBothSidesOfWhatADoubleHolds) {
  const Kernel divide(R"(kernel void k(global ulong* values, global const ulong* divisors) {
    size_t i = get_global_id(0);
    values[i] /= divisors[0];
    values[i + 96] %= divisors[i];
  })");
  for (const int bits : {8, 31, 32, 47, 48, 49, 52, 53, 63}) {
    const cl_ulong most = (cl_ulong{1} << bits) - 2;
    for (const cl_ulong divisor : {cl_ulong{1}, cl_ulong{2}, cl_ulong{3}, cl_ulong{49}, most / 33, most}) {
      // Multiples of the divisor and their neighbours, from the largest down.
      const auto dividends = tabulate(192, [&](size_t index) -> cl_ulong {
        return std::max<cl_long>(most / divisor - index % 96 / 3, 1) * divisor + index % 3 - 1;
      });
      const Buffer<cl_ulong> values(dividends);
      divide.run({96}, values, Buffer<cl_ulong>(std::vector(96, divisor)));
      const auto expected = tabulate(
          192, [&](size_t index) { return index < 96 ? dividends[index] / divisor : dividends[index] % divisor; });
      EXPECT_EQ(values.read(), expected) << bits << " bits, by " << divisor;
    }
  }
}

TEST(Lanes, WhatOnlyAnInactiveOneWouldComputeDoesNoHarm) {
  for (const size_t group : {8, 16, 32, 64}) {
    const Buffer<cl_int> marks(2 * group);
    Kernel(R"(kernel void k(global int* marks, uint word) {
      int l = get_local_id(0);
      if (l < 4 && (word >> l * 8 & 255)) marks[get_global_id(0)] = 1;
    })")
        .run({2 * group, group}, marks, 0x01000101);
    EXPECT_EQ(marks.read(),
              tabulate(2 * group, [&](size_t item) -> cl_int { return item % group < 4 && item % group != 2; }))
        << group;
  }
}

TEST(Lanes, RegionsOfDifferentWidthsMayIndexTheirArraysAlike) {
  for (const char* between : {"double d = i; for (int t = 0; t < n; t++) d = d * d + 0.25; spare[i] = d;",
                              "while (!atomic_cmpxchg(spare + 512, 0, 0)) {}"}) {
    const Buffer<cl_int> values(tabulate(512, [](size_t item) -> cl_int { return item * 7 % 150; }));
    Kernel(R"(kernel void k(global int* values, global int* spare, global int* length) {
      int i = get_global_id(0), j = values[i], n = *length, before[150], after[150];
      for (int t = 0; t < n; t++) before[t] = t + i;
      int x = before[j];
      for (int t = 0; t < n; t++) x = x * 3 + t;
      spare[i] = x;
      barrier(CLK_GLOBAL_MEM_FENCE);
      BETWEEN
      for (int t = 0; t < n; t++) after[t] = t * 1000 + i;
      values[i] = after[j];
    })",
           std::string("-DBETWEEN=\"") + between + '"')
        .run({512, 256}, values, Buffer<cl_int>(513, 1), Buffer<cl_int>{150});
    EXPECT_EQ(values.read(), tabulate(512, [](size_t item) -> cl_int { return item * 7 % 150 * 1000 + item; }))
        << between;
  }
}

}  // namespace
}  // namespace weft::test
