#include <numeric>
#include <set>

#include "conformance/language/evaluate.h"

namespace weft::test {
namespace {

constexpr size_t kItems = 192;
constexpr size_t kGroup = 48;

template <typename T>
std::vector<T> afterAll(const std::string& body, const std::vector<T>& start, const std::string& options = "") {
  const Buffer<T> cells(start);
  Kernel("kernel void k(global " + typeName<T>() + "* p) { int i = get_global_id(0);\n" + body + "}", options)
      .run({kItems, kGroup}, cells);
  return cells.read();
}

TEST(Atomics, LegacyOnesLoseNoUpdate) {
  EXPECT_EQ(afterAll<int>(R"(atomic_add(p, i); atomic_sub(p + 1, 2); atomic_inc(p + 2); atom_dec(p + 3);
                             atomic_min(p + 4, 5 - i); atomic_max((global uint*)p + 5, 5 - i);
                             atomic_and(p + 6, ~(1 << i % 8)); atomic_or(p + 7, i); atomic_xor(p + 8, i + 1);)",
                          {0, 0, 0, 0, 0, 0, -1, 0, 0}),
            (std::vector{18336, -384, 192, -192, -186, -1, -256, 255, 192}));
}

TEST(Atomics, WorkOn64BitsAndInLocalMemory) {
  EXPECT_EQ(afterAll<int64_t>(R"(local long total;
                                 if (get_local_id(0) == 0) total = 0;
                                 barrier(CLK_LOCAL_MEM_FENCE);
                                 atom_add(&total, 1L << 33);
                                 barrier(CLK_LOCAL_MEM_FENCE);
                                 atom_max(p, total);)",
                              {0}),
            (std::vector{int64_t{kGroup} << 33}));
}

TEST(Atomics, ReturnEachOldValueOnce) {
  std::vector<int> tickets = afterAll<int>("p[1 + i] = atomic_inc(p);", std::vector<int>(kItems + 1));
  std::ranges::sort(tickets);
  EXPECT_EQ(tickets, tabulate(kItems + 1, [](size_t index) { return int(index); }));
}

TEST(Atomics, C11OnesTakeEveryOrder) {
  EXPECT_EQ(afterAll<int>(R"(global atomic_int* a = (global atomic_int*)p;
                             atomic_fetch_add_explicit(a, 2, memory_order_relaxed, memory_scope_device);
                             atomic_fetch_min_explicit(a + 1, -i, i % 2 ? memory_order_acq_rel : memory_order_release);
                             int seen = atomic_load_explicit(a + 2, memory_order_acquire);
                             while (!atomic_compare_exchange_weak(a + 2, &seen, seen + 3)) {}
                             atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_all_devices);
                             if (!atomic_flag_test_and_set((global atomic_flag*)p + 3)) atomic_fetch_sub(a + 4, 1);
                             atomic_store_explicit(a + 5, 9, memory_order_release);)",
                          std::vector<int>(6), "-cl-std=CL3.0"),
            (std::vector{384, -191, 576, 1, -1, 9}));
}

TEST(Atomics, ACompareAndExchangeWritesWhatItExpectedOnlyIfItFails) {
  // Had the exchange written back the 0 that it found, the cell would not hold 7.
  std::vector<int> cells = tabulate(2 * kItems, [](size_t index) -> int { return index < kItems ? 0 : index; });
  cells = afterAll<int>(R"(atomic_compare_exchange_strong((global atomic_int*)p + i, p + i, 7);
                           atomic_compare_exchange_strong((global atomic_int*)p + i, p + get_global_size(0) + i, 9);)",
                        cells, "-cl-std=CL3.0");
  EXPECT_EQ(cells, std::vector<int>(2 * kItems, 7));
}

TEST(Atomics, ExchangeFloats) {
  const std::vector<float> cells =
      afterAll<float>("p[1 + i] = atomic_xchg(p, i + 0.5f);", std::vector<float>(kItems + 1));
  EXPECT_EQ(std::accumulate(cells.begin(), cells.end(), 0.0), kItems * kItems / 2);
}

TEST(Atomics, FloatingPointOnesLoseNoUpdate) {
  for (const std::string type : {"half", "float", "double"}) {
    const Buffer<float> out(kItems + 8);
    const Buffer<double> cells(8);
    const Program program(R"(
      #pragma OPENCL EXTENSION cl_khr_fp16 : enable
      kernel void k(global ATOMIC* cells, global float* out) {
        int i = get_global_id(0);
        local ATOMIC inGroup;
        if (get_local_id(0) == 0) atomic_store(&inGroup, (T)0);
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_fetch_sub(&inGroup, (T)0.5f);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0) atomic_fetch_add(cells, atomic_exchange(&inGroup, (T)0));
        if (i % 3 != 0) out[8 + i] = atomic_fetch_add_explicit(cells + 1, (T)1, memory_order_relaxed);
        atomic_fetch_min(cells + 2, i % 2 ? (T)NAN : (T)-i);
        atomic_fetch_max(cells + 3, i % 2 ? (T)i : (T)NAN);
        atomic_fetch_add(cells + 4 + i % 4, (T)(i % 4));
      }
      kernel void collect(global ATOMIC* cells, global float* out) {
        out[get_global_id(0)] = atomic_load(cells + get_global_id(0));
      })",
                          ("-cl-std=CL3.0 -DT=" + type).append(" -DATOMIC=atomic_").append(type));
    Kernel(program).run({kItems, kGroup}, cells, out);
    Kernel(program, "collect").run({8}, cells, out);
    const std::vector<float> got = out.read();
    EXPECT_EQ(std::vector(got.begin(), got.begin() + 8), (std::vector<float>{-96, 128, -190, 191, 0, 48, 96, 144}))
        << type;
    EXPECT_EQ(std::set(got.begin() + 8, got.end()).size(), 128) << "each " << type << " sum is seen once";
  }
}

}  // namespace
}  // namespace weft::test
