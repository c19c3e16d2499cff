// What a variable's type and qualifiers promise about its memory.

#include "conformance/language/evaluate.h"

namespace weft::test {
namespace {

constexpr size_t kItems = 64;

TEST(Variables, AStoreToAComponentLeavesTheOthersAlone) {
  for (const char* store :
       {"v[i / 4][i % 4] = i", "v[i / 4][i % 4] += i", "((volatile global int4*)v)[i / 4][i % 4] = i",
        "set(v + i / 4, i % 4, i)", "((global int16*)v)[i / 16][i % 16] = i",
        "if (i % 4 < 3) ((global int3*)v)[i / 4][i % 4] = i; else ((global int*)v)[i] = i",
        "v[i / 4].wzyx[3 - i % 4] = i", "((v + i / 4)->yxwz).yxwz[i % 4] += i + v[i / 4].zwxy[(i + 2) % 4]",
        "((global uchar8*)v)[i / 2][i % 2 * 4] = i",
        "local int4 t[4]; t[i / 4 % 4][i % 4] = i; barrier(CLK_LOCAL_MEM_FENCE); v[i / 4] = t[i / 4 % 4]"}) {
    const Buffer<int> values(kItems);
    Kernel(std::string(R"(void set(int4* vector, int component, int value) { (*vector)[component] = value; }
                          kernel void k(global int4* v) { int i = get_global_id(0); )") +
               store + "; }",
           "-cl-std=CL3.0")
        .run({kItems, 16}, values);
    EXPECT_EQ(values.read(), tabulate(kItems, [](size_t index) { return int(index); })) << store;
  }
}

TEST(Variables, WorkItemsMayCountInComponentsOfOneVector) {
  constexpr int kRounds = 20'000;
  const Buffer<int> counts(8);
  Kernel(R"(kernel void k(volatile global int8* v, int rounds) {
              int i = get_global_id(0);
              for (int round = 0; round < rounds; round++) {
                if (i == 0) v->s0++;
                if (i == 1) v->s71 += (int2)(7, 1);
                if (i == 2) v->hi.even += (int2)(4, 6);
                if (i == 3) v->s235 -= (int3)(-2, -3, -5);
              }
            })")
      .run({4, 1}, counts, kRounds);
  EXPECT_EQ(counts.read(), tabulate(8, [](size_t index) { return std::max(int(index), 1) * kRounds; }));
}

TEST(Variables, VolatileKeepsARoundingUnderFastMaths) {
  for (const char* rounding : {"volatile float shift = 0x1.8p23f; *x = (*x + shift) - shift;",
                               "volatile int bits = as_int(*x + 0x1.8p23f); *x = as_float(bits) - 0x1.8p23f;"}) {
    const Buffer<float> values(kItems, 2.7F);
    Kernel(std::string("kernel void k(global float* x) { x += get_global_id(0);") + rounding + "}",
           "-cl-fast-relaxed-math")
        .run({kItems}, values);
    EXPECT_EQ(values.read(), std::vector(kItems, 3.0F)) << rounding;
  }
}

TEST(Variables, VolatileKeepsASumCompensatedUnderFastMaths) {
  // Each passes a value through a volatile object.
  for (const char* keep :
       {"volatile float kept = x; return kept;", "volatile float kept[2]; kept[i & 1] = x; return kept[i & 1];",
        "volatile struct { int n; float f; } kept; kept.f = x; return kept.f;",
        "volatile float4 kept = 0; kept.z = x; return kept.z;", "return *(volatile float*)&x;",
        "volatile double kept = x; return kept;", "volatile float kept; put(&kept, x); return kept;",
        "volatile union { float f; int n; } kept; kept.f = x; return as_float(kept.n);",
        "struct Box { float f; } in = {x}, out; volatile struct Box kept = in; out = kept; return out.f;"}) {
    const Buffer<float> sums(kItems, 0x1p24F);
    Kernel(std::string(R"(void put(volatile float* place, float x) { *place = x; }
                          float keep(float x, int i) {)") +
               keep + R"(}
              kernel void k(global float* sums, int count) {
                float sum = sums[get_global_id(0)], lost = 0;
                for (int i = 0; i < count + (get_global_id(0) & 2); i++) {
                  float term = 1 - lost, next = keep(sum + term, i);
                  lost = keep(next - sum, i) - term;
                  sum = next;
                }
                sums[get_global_id(0)] = sum;
              })",
           "-cl-std=CL3.0 -cl-fast-relaxed-math")
        .run({kItems, 16}, sums, 100);
    EXPECT_EQ(sums.read(), tabulate(kItems, [](size_t index) { return 0x1p24F + float(100 + (index & 2)); })) << keep;
  }
}

TEST(Variables, AreAlignedAsTheyAsk) {
  constexpr size_t kPlaces = 7;
  for (const uint64_t alignment : {256, 4096, 65536}) {
    const Buffer<uint64_t> addresses(kItems * kPlaces);
    const Buffer<int> sums(kItems);
    Kernel(R"(#define ALIGNED __attribute__((aligned(BYTES)))
              typedef struct { int value; } __attribute__((aligned(256))) Box;
              constant char before = 1;
              constant int table[3] ALIGNED = {1, 2, 3};
              global int counter ALIGNED = 4;
              kernel void k(global ulong* addresses, global int* sums, Box box, local int* last) {
                int i = get_local_id(0), own[5] ALIGNED, hidden[5] ALIGNED;
                local char first[3];
                local int shared[16] ALIGNED;
                char brief ALIGNED = before;
                global ulong* mine = addresses + 7 * get_global_id(0);
                mine[0] = (ulong)own, mine[1] = (ulong)shared, mine[2] = (ulong)table, mine[3] = (ulong)&counter;
                mine[4] = (ulong)&brief, mine[5] = (ulong)&box * (BYTES / 256), mine[6] = (ulong)own + i % 5 * 4;
                for (int j = 0; j < 5; j++) own[j] = hidden[j] = 10 * i + j;
                shared[i] = i, last[i] = 100, first[i % 3] = 20;
                barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
                sums[get_global_id(0)] = *(int*)mine[6] - hidden[i % 5] + shared[15 - i] + i + last[15 - i] + first[i % 2] +
                                         table[i % 2 * 2] - i % 2 * 2 + counter + box.value;
                mine[6] = 0;
              })",
           "-cl-std=CL3.0 -DBYTES=" + std::to_string(alignment))
        .run({kItems, 16}, addresses, sums, std::array<int, 64>{1000}, Local{64});
    const std::vector<uint64_t> got = addresses.read();
    for (size_t index = 0; index < got.size(); ++index) {
      ASSERT_EQ(got[index] % alignment, 0) << "variable " << index % kPlaces << ", aligned to " << alignment;
    }
    EXPECT_EQ(sums.read(), std::vector<int>(kItems, 1140));
  }
}

TEST(Variables, AStaticOneIsInitializedOnceWhoeverComesFirst) {
  const Buffer<int> out(4 * kItems + 1);
  Kernel(R"(struct Table {
              int entries[300];
              Table(global int* made, int first) {
                atomic_inc(made);
                for (int i = 0; i < 300; i++) entries[i] = first + i;
              }
            };
            template <int n> int step(global int* made) { static int kept = atomic_add(made, n) * 0 + n; return kept; }
            int entry(global int* made, int i) { static Table table(made, i); return table.entries[299] - table.entries[0]; }
            kernel void k(global int* out) {
              int i = get_global_id(0);
              global int* made = out + get_global_size(0);
              out[i] = entry(made, i) + step<10>(made) + __cpp_threadsafe_static_init / 200806;
            })",
         "-cl-std=CLC++2021")
      .run({4 * kItems, 16}, out);
  EXPECT_EQ(out.read(), tabulate(out.size(), [](size_t index) { return index < 4 * kItems ? 310 : 11; }));
}

}  // namespace
}  // namespace weft::test
