// Work-items that run side by side in a vector give what they would alone.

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

}  // namespace
}  // namespace weft::test
