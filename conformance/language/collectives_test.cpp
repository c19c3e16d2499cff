// Work-group and sub-group functions, and asynchronous copies, on sizes that leave partial sub-groups.

#include <CL/cl_ext.h>

#include <numeric>

#include "conformance/language/evaluate.h"

namespace weft::test {
namespace {

/// The values of the work-items that take part in a collective, and the place among them of the one that asks.
struct Team {
  std::vector<int64_t> values;
  size_t self = 0;

  int64_t sum(size_t count) const { return std::accumulate(values.begin(), values.begin() + count, int64_t{0}); }
  int64_t total() const { return sum(values.size()); }
};

struct Collective {
  std::string expression;
  int64_t (*reference)(const Team&);
};

#define IS(expression) []([[maybe_unused]] const Team& team) { return int64_t(expression); }

int64_t valueOf(size_t item) { return int64_t(item * 7919 % 201) - 100; }

/// Work-items for which `takesPart` is false skip the call. `teamSize` is the language's query for a team's size.
void checkCollectives(const std::vector<Collective>& collectives, const std::string& teamSize,
                      const std::string& takesPart = "true", const std::string& attributes = "") {
  std::string source = attributes + R"(kernel void k(global long* out, global const long* in) {
      size_t count = get_num_groups(0) * get_local_size(0) * get_local_size(1);
      size_t i = get_group_id(0) * get_local_size(0) * get_local_size(1) + get_local_linear_id();
      long x = in[i];
      bool takesPart = )" +
                       takesPart + "; out[i] = takesPart ? " + teamSize + " : 0;\n";
  for (const Collective& collective : collectives) {
    source += "out += count; if (takesPart) out[i] = " + collective.expression + ";\n";
  }
  const Kernel kernel(source + "}", "-cl-std=CL3.0");
  for (const auto& [width, height] : {std::pair<size_t, size_t>{1, 1}, {13, 1}, {7, 5}, {32, 2}, {70, 1}}) {
    const size_t group = width * height;
    const size_t count = 2 * group;
    const Buffer<int64_t> out(count * (collectives.size() + 1));
    kernel.run({{2 * width, height}, {width, height}}, out, Buffer(tabulate(count, valueOf)));
    const std::vector<int64_t> got = out.read();
    for (size_t item = 0; item < count; ++item) {
      Team team;
      for (size_t other = 0; other < count && got[item] != 0; ++other) {
        if (other / group == item / group && other % group / got[item] == item % group / got[item] && got[other] != 0) {
          team.self = other == item ? team.values.size() : team.self;
          team.values.push_back(valueOf(other));
        }
      }
      for (size_t row = 0; row < collectives.size() && got[item] != 0; ++row) {
        ASSERT_EQ(got[(row + 1) * count + item], collectives[row].reference(team))
            << collectives[row].expression << " for item " << item << " in groups of " << width << "x" << height;
      }
    }
  }
}

std::vector<Collective> arithmetic(const std::string& prefix) {
  return {
      {prefix + "reduce_add(x << 30)", IS(team.total() << 30)},
      {prefix + "reduce_min((float)x)", IS(std::ranges::min(team.values))},
      {prefix + "reduce_max((int)x)", IS(std::ranges::max(team.values))},
      {prefix + "scan_inclusive_add((double)x)", IS(team.sum(team.self + 1))},
      {prefix + "scan_exclusive_add((int)x)", IS(team.sum(team.self))},
      {prefix + "scan_exclusive_min(5u)", IS(team.self == 0 ? UINT32_MAX : 5)},
      {prefix + "scan_exclusive_max(5L)", IS(team.self == 0 ? INT64_MIN : 5)},
      {"!!" + prefix + "any(x > 90)", IS(std::ranges::max(team.values) > 90)},
      {"!!" + prefix + "all(x > -90)", IS(std::ranges::min(team.values) > -90)},
  };
}

TEST(Collectives, SpanAWorkGroup) {
  std::vector<Collective> collectives = arithmetic("work_group_");
  collectives.push_back(
      {"work_group_broadcast(x, get_local_size(0) - 1, get_local_size(1) - 1)", IS(team.values.back())});
  checkCollectives(collectives, "get_local_size(0) * get_local_size(1)");
}

TEST(Collectives, SpanASubGroup) {
  std::vector<Collective> collectives = arithmetic("sub_group_");
  collectives.push_back({"sub_group_broadcast(x, get_sub_group_size() - 1)", IS(team.values.back())});
  collectives.push_back({"get_sub_group_local_id()", IS(team.self)});
  checkCollectives(collectives, "get_max_sub_group_size()");
}

TEST(Collectives, ShuffleWithinASubGroup) {
  checkCollectives(
      {
          {"sub_group_shuffle((char)x, get_sub_group_local_id() / 2)", IS(team.values[team.self / 2])},
          {"sub_group_broadcast((short3)(0, 0, x), 0).z", IS(team.values[0])},
          {"sub_group_broadcast(sub_group_shuffle_down(x, get_sub_group_size() - 1), 0)", IS(team.values.back())},
          {"sub_group_ballot_exclusive_scan(sub_group_ballot(1))", IS(team.self)},
          {"sub_group_ballot_bit_count((uint4)~0u) == get_max_sub_group_size()", IS(true)},
          {"popcount(get_sub_group_le_mask().x)", IS(team.self + 1)},
      },
      "get_max_sub_group_size()");
}

TEST(Collectives, SpanOnlyTheWorkItemsThatTakePart) {
  std::vector<Collective> collectives = arithmetic("sub_group_non_uniform_");
  collectives.push_back({"sub_group_elect()", IS(team.self == 0)});
  collectives.push_back({"sub_group_broadcast_first(x)", IS(team.values[0])});
  collectives.push_back({"sub_group_ballot_bit_count(sub_group_ballot(1))", IS(team.values.size())});
  checkCollectives(collectives, "get_max_sub_group_size()", "x % 3 != 0");
  checkCollectives({{"sub_group_clustered_reduce_add(x, 4)", IS(team.total())}}, "4", "x % 3 != 0");
}

class RequiredSubGroupSize : public testing::TestWithParam<size_t> {
 protected:
  static std::string attribute() {
    return "__attribute__((intel_reqd_sub_group_size(" + std::to_string(GetParam()) + "))) ";
  }
};
INSTANTIATE_TEST_SUITE_P(, RequiredSubGroupSize, testing::Values(8, 16, 32, 64));

TEST_P(RequiredSubGroupSize, IsWhatCollectivesSpan) {
  const std::string size = std::to_string(GetParam());
  checkCollectives({{"sub_group_scan_inclusive_add((int)x)", IS(team.sum(team.self + 1))},
                    {"sub_group_shuffle((int)x, get_sub_group_size() - 1)", IS(team.values.back())}},
                   size, "true", attribute());
  checkCollectives({{"sub_group_ballot_bit_count(sub_group_ballot(1))", IS(team.values.size())},
                    {"sub_group_non_uniform_reduce_add((int)x)", IS(team.total())}},
                   size, "x % 3 != 0", attribute());
}

TEST_P(RequiredSubGroupSize, IsReportedAndDividesTheSuggestedLocalSize) {
  const std::string source = "kernel void k(global int* out) { out[get_global_id(0)] = get_sub_group_size(); }";
  const auto requiredBy = [](const Kernel& kernel) {
    return info<size_t>(clGetKernelSubGroupInfo, kernel, device(), CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0, nullptr);
  };
  const Kernel kernel(attribute() + source);
  EXPECT_EQ(requiredBy(kernel), GetParam());
  EXPECT_EQ(requiredBy(Kernel(source)), 0);
  EXPECT_EQ(
      std::ranges::count(infoList<size_t>(clGetDeviceInfo, device(), CL_DEVICE_SUB_GROUP_SIZES_INTEL), GetParam()), 1);

  const Buffer<int> out(192);
  kernel.run({out.size()}, out);
  EXPECT_EQ(out.read(), std::vector<int>(out.size(), GetParam()));
}

TEST(Collectives, InTwoBranchesDoNotSeeEachOther) {
  const Buffer<int> out(8);
  Kernel(R"(kernel void k(global int* out) {
    int i = get_global_id(0);
    if (i < 3) out[i] = sub_group_ballot(1).x;
    else out[i] = sub_group_ballot(1).x;
  })",
         "-cl-std=CL3.0")
      .run({8, 8}, out);
  EXPECT_EQ(out.read(), (std::vector{7, 7, 7, 0xf8, 0xf8, 0xf8, 0xf8, 0xf8}));
}

TEST(Collectives, InTwoIterationsDoNotSeeEachOther) {
  for (const char* loop :
       {"while (!done) if (IS_TURN) { COUNT; done = true; }", "do { done = IS_TURN; if (done) COUNT; } while (!done);",
        "for (;;) if (IS_TURN) { COUNT; break; }",
        "for (int turn = 0; turn < 9; turn++) { int own = key; if (own == turn) { COUNT; break; } }",
        "while (true) { if (IS_TURN) { countIn(out + i); goto end; } } end:",
        "for (int round = 0; round < 2; round++) while (true) if (IS_TURN) { COUNT; break; }",
        "for (;;) if (IS_TURN) { for (int turn = 0; turn <= key; turn++) COUNT; break; }",
        "for (;;) if (IS_FIRST(key / 2)) { for (;;) if (IS_FIRST(key % 2)) { COUNT; break; } break; }",
        "for (int turn = 0; turn < 99; turn++) if (key == turn) { COUNT; if (stops) break; }",
        "for (;;) if (IS_TURN) { COUNT; done = true; if (done) break; }",
        "for (;;) if (IS_TURN) { for (int turn = 0; turn <= key; turn++) COUNT; if (stops) break; }",
        "int n = 0; goto test; more: n++; test: if (n < stops) goto more; for (;;) if (IS_TURN) { COUNT; break; }",
        "for (;;) { if (!IS_TURN) continue; COUNT; break; }",
        "while (true) { if (!IS_TURN) continue; if (stops) COUNT; goto end; } end:",
        "int turn = -1; while (turn < 9) { if (++turn != key) continue; COUNT; break; }",
        "int turn = -1; while (turn < 9) { switch (++turn - key) { default: continue; case 0: COUNT; } break; }",
        "do { if (!IS_TURN) continue; COUNT; break; } while (true);",
        "for (;;) { if (!IS_FIRST(key / 2)) continue; for (;;) { if (!IS_TURN) continue; COUNT; break; } break; }",
        "while (!countsNow(key, out + i)) {}"}) {
    const Buffer<int> out(32);
    Kernel(R"(#define IS_FIRST(value) (sub_group_broadcast_first(value) == (value))
              #define IS_TURN IS_FIRST(key)
              #define COUNT out[i] = sub_group_non_uniform_reduce_add(1)
              void countIn(global int* out) { int i = 0; COUNT; }
              bool countsNow(int key, global int* out) { if (!IS_TURN) return false; countIn(out); return true; }
              kernel void k(global int* out, int stops) {
                int i = get_global_id(0), key = i & 3;
                bool done = false;)" +
               std::string(loop) + " out[i] += 10 * sub_group_non_uniform_reduce_add(1); }",
           "-cl-std=CL3.0")
        .run({32, 16}, out, 1);
    EXPECT_EQ(out.read(), std::vector<int>(32, 82)) << loop;
  }
}

TEST(Collectives, InTemplatesAndLambdasKeepToTheirIteration) {
  const Buffer<int> out(32);
  Kernel(R"(#define COUNT int count = 0; _Pragma("nounroll") while (int step = 1) { \
                if (sub_group_broadcast_first(key) != key) continue; \
                count = sub_group_non_uniform_reduce_add(step); break; } return count;
            template <class T> struct Counter { int outside(T key); int inside(T key) { COUNT } };
            template <class T> int Counter<T>::outside(T key) { COUNT }
            auto anyKey() { return [](auto key) -> int { COUNT }; }
            kernel void k(global int* out) {
              int i = get_global_id(0), key = i & 3;
              out[i] = Counter<int>().outside(key) + Counter<int>().inside(key) + anyKey()(key) + [=] { COUNT }();
            })",
         "-cl-std=CLC++2021 -Werror")
      .run({32, 16}, out);
  EXPECT_EQ(out.read(), std::vector<int>(32, 8));
}

TEST(Collectives, InAnotherUnitKeepToTheCallersIteration) {
  const Buffer<int> out(32);
  Kernel(linkSources({"int count() { return sub_group_non_uniform_reduce_add(1); }", R"(int count();
    kernel void k(global int* out) {
      int i = get_global_id(0);
      for (;;) if (sub_group_broadcast_first(i & 3) == (i & 3)) { out[i] = count(); break; }
    })"},
                     "-cl-std=CL3.0"))
      .run({32, 16}, out);
  EXPECT_EQ(out.read(), std::vector<int>(32, 2));
}

TEST(Collectives, AnInclusiveScanStartsWithTheFirstValue) {
  const Buffer<cl_uint> values{0x8000'0000, 0x7fc0'0000};
  Kernel(R"(kernel void k(global float* v) {
    v[0] = work_group_scan_inclusive_add(v[0]), v[1] = work_group_scan_inclusive_min(v[1]);
  })",
         "-cl-std=CL3.0")
      .run({1}, values);
  EXPECT_EQ(values.read(), (std::vector<cl_uint>{0x8000'0000, 0x7fc0'0000}));
}

TEST(AsyncCopies, MoveWholeElementsWithAndWithoutAStride) {
  const Buffer<int> in(tabulate(64, [](size_t index) { return int(index); }));
  const Buffer<int> out(40, -1);
  Kernel(R"(kernel void k(global int* out, global const int3* in) {
    local int3 tile[4];
    event_t events[2];
    prefetch(in, 16);
    events[0] = async_work_group_copy(tile, in + 1, 2, 0);
    events[1] = async_work_group_strided_copy(tile + 2, in, 2, 5, 0);
    wait_group_events(2, events);
    out[get_local_id(0)] = tile[get_local_id(0) % 4].z;
    event_t back = async_work_group_strided_copy(out + 8, (local int*)tile, 3, 2, 0);
    wait_group_events(1, &back);
  })")
      .run({6, 6}, out, in);
  std::vector<int> got = out.read();
  got.resize(14);
  EXPECT_EQ(got, (std::vector{6, 10, 2, 22, 6, 10, -1, -1, 4, -1, 5, -1, 6, -1}));
}

}  // namespace
}  // namespace weft::test
