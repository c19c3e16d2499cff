// Beyond the specification: signed arithmetic wraps, whatever a variant knows of its operands.

#include <climits>

#include "conformance/support/kit.h"

namespace weft::test {
namespace {

constexpr size_t kItems = 200;
constexpr cl_int kLarge = 1103515245;

struct Overflow {
  const char* expression;
  cl_long (*expected)(cl_uint id);
};

cl_int hashOf(cl_uint id) { return static_cast<cl_int>(id * kLarge + 12345); }

class Overflows : public testing::TestWithParam<Overflow> {};

TEST_P(Overflows, Wrap) {
  const Buffer<cl_long> results(kItems);
  Kernel(std::string(R"(kernel void k(global long* results, global const int* table, int large, int most) {
           const int id = get_global_id(0), hash = id * large + 12345;
           int steps = 0;
           for (int i = most - id; i > 0; i += 16) ++steps;
           results[id] = )") +
         GetParam().expression + "; }")
      .run({kItems}, results, Buffer<cl_int>(tabulate(kItems, [](size_t index) -> cl_int { return 3 * index; })),
           kLarge, INT_MAX);
  EXPECT_EQ(results.read(), tabulate(kItems, GetParam().expected)) << GetParam().expression;
}

INSTANTIATE_TEST_SUITE_P(
    Uses, Overflows,
    testing::Values(Overflow{"hash", [](cl_uint id) -> cl_long { return hashOf(id); }},
                    Overflow{"hash < 0", [](cl_uint id) -> cl_long { return hashOf(id) < 0; }},
                    Overflow{"hash % 1000", [](cl_uint id) -> cl_long { return hashOf(id) % 1000; }},
                    Overflow{"abs(hash)", [](cl_uint id) -> cl_long { return std::abs(cl_long{hashOf(id)}); }},
                    Overflow{"hash * hash & 0x7fffffff",
                             [](cl_uint id) -> cl_long { return cl_uint(hashOf(id)) * hashOf(id) & INT_MAX; }},
                    Overflow{"hash * 4 / 4", [](cl_uint id) -> cl_long { return cl_int(hashOf(id) * 4U) / 4; }},
                    Overflow{"most + id >= most", [](cl_uint id) -> cl_long { return id == 0; }},
                    Overflow{"steps", [](cl_uint id) -> cl_long { return id / 16 + 1; }},
                    Overflow{"(long)id * large * large * large < 0",
                             [](cl_uint id) -> cl_long { return cl_ulong{id} * kLarge * kLarge * kLarge >> 63; }},
                    Overflow{"table[id + most + most + 2]", [](cl_uint id) -> cl_long { return 3 * id; }}));

}  // namespace
}  // namespace weft::test
