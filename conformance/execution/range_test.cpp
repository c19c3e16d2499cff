// Every work-item of a range runs once, and knows where it is.

#include <array>

#include "conformance/support/kit.h"

namespace weft::test {
namespace {

using Size3 = std::array<size_t, 3>;

Size3 padded(const Sizes& sizes, size_t filler) {
  Size3 result{filler, filler, filler};
  std::ranges::copy(sizes, result.begin());
  return result;
}

/// What `make(position)` gives for each position in the range, x first.
template <typename Make>
std::vector<cl_ulong> forEachItem(const Range& range, Make make) {
  const Size3 size = padded(range.global, 1);
  return tabulate(size[0] * size[1] * size[2], [&](size_t index) -> cl_ulong {
    return make(Size3{index % size[0], index / size[0] % size[1], index / size[0] / size[1]});
  });
}

constexpr const char* kPlace = R"(
  #define AT(axis) (get_global_id(axis) - get_global_offset(axis))
  #define SLOT out[AT(0) + get_global_size(0) * (AT(1) + get_global_size(1) * AT(2))]
)";

TEST(Range, EachWorkItemRunsOnce) {
  const Kernel kernel(std::string(kPlace) + R"(kernel void k(global ulong* out) {
    SLOT += 1 + get_global_id(0) + (get_global_id(1) << 20) + (get_global_id(2) << 40);
  })");
  for (const Range& range : {Range{1}, Range{1009}, Range{100'003}, Range{4096, 1}, Range{{37, 53}, {}, {5, 1000}},
                             Range{{1, 211}}, Range{{6, 10, 14}, {3, 5, 2}, {1, 2, 3}}, Range{{3, 1, 401}}}) {
    const Size3 offset = padded(range.offset, 0);
    const std::vector<cl_ulong> expected = forEachItem(range, [&](const Size3& at) {
      return 1 + at[0] + offset[0] + ((at[1] + offset[1]) << 20) + ((at[2] + offset[2]) << 40);
    });
    const Buffer<cl_ulong> out(expected.size());
    kernel.run(range, out);
    EXPECT_EQ(out.read(), expected) << "for " << expected.size() << " work-items";
  }
}

TEST(Range, TheLastGroupAlongEachAxisMayBeShort) {
  const Kernel kernel(std::string(kPlace) + R"(kernel void k(global ulong* out) {
    local uint present;
    if (get_local_linear_id() == 0) present = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&present);
    barrier(CLK_LOCAL_MEM_FENCE);
    SLOT = present * 10000 + get_group_id(0) * 100 + get_local_id(1);
  })",
                      "-cl-std=CL3.0");
  for (const Range& range : {Range{37, 16}, Range{5, 8}, Range{{11, 7}, {4, 3}}, Range{{5, 5, 5}, {2, 3, 4}}}) {
    const Size3 global = padded(range.global, 1);
    const Size3 local = padded(range.local, 1);
    const std::vector<cl_ulong> expected = forEachItem(range, [&](const Size3& at) {
      size_t present = 1;
      for (size_t axis = 0; axis < 3; ++axis) {
        present *= std::min(local[axis], global[axis] - at[axis] / local[axis] * local[axis]);
      }
      return present * 10000 + at[0] / local[0] * 100 + at[1] % local[1];
    });
    const Buffer<cl_ulong> out(expected.size());
    kernel.run(range, out);
    EXPECT_EQ(out.read(), expected) << "for " << expected.size() << " work-items";
  }
}

TEST(Range, AChosenLocalSizeDividesTheRange) {
  const Kernel kernel("kernel void k(global ulong* out) { if (get_global_id(0) == 0) *out = get_local_size(0); }");
  for (const size_t size : {1, 17, 1000, 1024, 2 * 4099}) {
    const Buffer<cl_ulong> local(1);
    kernel.run({size}, local);
    EXPECT_EQ(size % local.read()[0], 0) << size;
  }
}

TEST(Range, AnEmptyOneRunsNothing) {
  const Buffer<int> out{7};
  Kernel("kernel void k(global int* out) { *out = 1; }").run({{4, 0}}, out);
  EXPECT_EQ(out.read()[0], 7);
}

}  // namespace
}  // namespace weft::test
