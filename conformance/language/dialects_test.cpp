// What the versions of the language add, and what old programs rely on.

#include "conformance/language/evaluate.h"

namespace weft::test {
namespace {

std::vector<int> resultOf(const std::string& source, const std::string& options, size_t count) {
  const Buffer<int> out(count);
  Kernel(source, options).run({1}, out);
  return out.read();
}

TEST(Dialects, GenericPointersKnowWhereTheyPoint) {
  EXPECT_EQ(resultOf(R"(int space(int* p) { return !!to_global(p) * 100 + !!to_local(p) * 10 + !!to_private(p); }
                        global int everywhere;
                        kernel void k(global int* out) {
                          local int shared;
                          int own;
                          int* all[] = {out, &shared, &own, &everywhere};
                          for (int i = 0; i < 4; i++) out[i] = space(all[i + out[3]]);
                          out[4] = get_fence(all[1]) == CLK_LOCAL_MEM_FENCE;
                        })",
                     "-cl-std=CL2.0", 5),
            (std::vector{100, 10, 1, 100, 1}));
}

TEST(Dialects, ComplexNumbersMultiplyAndDivide) {
  EXPECT_EQ(resultOf(R"(kernel void k(global int* out) {
                          float _Complex a = {3 + out[0], 4}, b = {1, 2}, product = a * b, quotient = product / b;
                          out[0] = __real__ product, out[1] = __imag__ product;
                          out[2] = rint(__real__ quotient), out[3] = rint(__imag__ quotient);
                        })",
                     "", 4),
            (std::vector{-5, 10, 3, 4}));
}

TEST(Dialects, APointerPastTheEndKeepsItsSpace) {
  EXPECT_EQ(resultOf(R"(kernel void k(global int* out) {
                          local int shared[32];
                          int* volatile end = shared + 32;
                          out[0] = to_local(end) == shared + 32, out[1] = !to_global(end);
                        })",
                     "-cl-std=CL2.0", 2),
            (std::vector{1, 1}));
}

TEST(Dialects, APointerOfAnotherWorkGroupKeepsTheSpaceOfItsType) {
  const char* source = R"(int space(int* p) { return !!to_global(p) * 100 + !!to_local(p) * 10 + !!to_private(p); }
                          kernel void k(global int* out, ulong elsewhere) {
                            local int* theirShared = (local int*)elsewhere;
                            private int* theirOwn = (private int*)elsewhere;
                            out[0] = space(theirShared), out[1] = space(theirOwn);
                            out[2] = get_fence(theirShared) == CLK_LOCAL_MEM_FENCE;
                            out[3] = space((local int*)(size_t)out[3]);
                          })";
  const Buffer<int> out(4);
  Kernel(source, "-cl-std=CL2.0").run({1}, out, cl_ulong{4096});
  EXPECT_EQ(out.read(), (std::vector{10, 1, 1, 0}));
}

TEST(Dialects, APointerFoundInSharedMemoryMayLeadBackToAnArgument) {
  auto* cells = static_cast<uintptr_t*>(clSVMAlloc(context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, 4 * sizeof(uintptr_t), 0));
  cells[0] = cells[1] = reinterpret_cast<uintptr_t>(cells + 2);
  const Kernel kernel(R"(typedef struct { global ulong* pointer; ulong address, value, seen; } Cells;
                         kernel void k(global Cells* cells) {
                           cells->value = 1;
                           *cells->pointer += 10;
                           *(global ulong*)cells->address += 100;
                           cells->seen = cells->value;
                         })",
                      "-cl-std=CL3.0");
  check(clSetKernelArgSVMPointer(kernel, 0, cells));
  kernel.run({1});
  EXPECT_EQ(cells[3], 111);
  clSVMFree(context(), cells);
}

TEST(Dialects, AConstantHasOneAddress) {
  const std::string table = "constant int table[3] = {3, 4, 5};";
  EXPECT_EQ(resultOf(table + R"(constant int* global end = table + 3;
                                kernel void k(global int* out) { *out = end - table; })",
                     "-cl-std=CL3.0", 1),
            std::vector{3});
  for (const char* keep :
       {"kept->place = table + 2", "Kept own; own.place = table + 2; *kept = own",
        "Kept own = {table + 2}; *kept = own", "*(global size_t*)kept = (size_t)table + 8",
        "constant int* place = table + 2; *(global ulong*)kept = *(ulong*)&place",
        "union { constant int* place; ulong bits; } both; both.place = table + 2; *(global ulong*)kept = both.bits"}) {
    const Program program(table + R"(typedef struct { constant int* place; } Kept;
      kernel void keep(global Kept* kept) { KEEP; }
      kernel void k(global Kept* kept, global int* out) { out[0] = kept->place == table + 2; out[1] = *kept->place; })",
                          std::string("-DKEEP=\"") + keep + '"');
    const Buffer<cl_ulong> kept(1);
    const Buffer<int> out(2);
    Kernel(program, "keep").run({1}, kept);
    Kernel(program).run({1}, kept, out);
    EXPECT_EQ(out.read(), (std::vector{1, 5})) << keep;
  }
}

TEST(Dialects, CxxInitializesAStaticVariableOnFirstUse) {
  EXPECT_EQ(resultOf(R"(int first(int value) { static int kept = value; return kept; }
                        struct Seven { int value; Seven() : value(7) {} };
                        inline Seven seven;
                        kernel void k(global int* out) { out[0] = first(3); out[1] = first(4); out[2] = seven.value; })",
                     "-cl-std=CLC++2021", 3),
            (std::vector{3, 3, 7}));
}

TEST(Dialects, CxxCopiesSamplersInAnyScopeAndKnowsEveryChannelOrder) {
  EXPECT_EQ(resultOf(R"(constant sampler_t shared = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;
                        int use(sampler_t) { return 1; }
                        namespace inner { int f() { sampler_t copy = shared; return use(copy); } }
                        struct Class { int f() { sampler_t copy = shared; return use(copy); } };
                        kernel void k(global int* out) { out[0] = inner::f() + Class().f(); out[1] = CLK_sRGBA; })",
                     "-cl-std=CLC++2021", 2),
            (std::vector{2, CL_sRGBA}));
}

TEST(Dialects, ClangsAttributesChangeNoResult) {
  EXPECT_EQ(resultOf(R"(int size(void) { return get_global_size(0); }
                        int sameSize(void) __attribute__((alias("size")));
                        __attribute__((used)) int spare(void) { return 2; }
                        global int three = 3;
                        extern global int sameThree __attribute__((alias("three")));
                        __attribute__((cold, noinline)) kernel void rare(global int* out, int at) {
                          local int cells[4];
                          cells[at] = 7;
                          *out = cells[at];
                        }
                        kernel void k(global int* out) { out[0] = sameSize(); out[1] = sameThree; rare(out + 2, out[2]); })",
                     "-cl-std=CL3.0", 3),
            (std::vector{1, 3, 7}));
}

TEST(Dialects, CxxHasVirtualBases) {
  EXPECT_EQ(resultOf(R"(struct Base { int x; };
                        struct Derived : virtual Base { int y; };
                        kernel void k(global int* out) { Derived whole; whole.x = 5; Base& base = whole; *out = base.x; })",
                     "-cl-std=CLC++2021", 1),
            std::vector{5});
}

TEST(Dialects, CxxHasTemplatesClassesAndLambdas) {
  EXPECT_EQ(resultOf(R"(template <class T> struct Sum {
                          T total = 0;
                          Sum& operator+=(T x) { total += abs(x); return *this; }
                        };
                        kernel void k(global int* out) {
                          Sum<int> sum;
                          auto add = [&](int x) { sum += x; };
                          add(-3);
                          add(get_global_size(0));
                          *out = sum.total;
                        })",
                     "-cl-std=CLC++2021", 1),
            std::vector{4});
}

constexpr const char* kConstructed = R"(
    global int made;
    struct Numbered {
      int number;
      Numbered() { number = ++made; }
      ~Numbered() { --made; }
    };
    Numbered first, second;
    template <class T> struct Holder { static Numbered held; };
    template <class T> Numbered Holder<T>::held;
    kernel void k(global int* out) {
      out[0] = made;
      out[1] = second.number - first.number;
      out[2] = Holder<int>::held.number > 0;
    })";

TEST(Dialects, CxxConstructsItsVariablesOnce) {
  for (const bool isAsked : {false, true}) {
    const Program program(kConstructed, "-cl-std=CLC++2021");
    if (isAsked) {
      Kernel(program, "_GLOBAL__sub_I_program.cl").run({1});
    }
    const Buffer<int> out(3);
    Kernel(program).run({1}, out);
    Kernel(program).run({1}, out);
    EXPECT_EQ(out.read(), (std::vector{3, 1, 1}));
  }
}

TEST(Dialects, CxxConstructsTheVariablesOfEveryLinkedSource) {
  const Owned first = programFrom(kConstructed);
  const Owned second = programFrom("extern global int made; int unused = made += 10;");
  const std::vector<cl_program> objects{first, second};
  for (cl_program object : objects) {
    check(clCompileProgram(object, 0, nullptr, "-cl-std=CLC++2021", 0, nullptr, nullptr, nullptr, nullptr));
  }
  const Buffer<int> out(3);
  Kernel(Program(create(clLinkProgram, context(), 0, nullptr, "", 2, objects.data(), nullptr, nullptr))).run({1}, out);
  EXPECT_EQ(out.read(), (std::vector{13, 1, 1}));
}

TEST(Dialects, EachStringOfASourceEndsAtItsFirstNul) {
  using namespace std::string_view_literals;
  const std::string_view first = "int one() { return 1; }\0 what was in the array before"sv;
  const std::string_view second = "kernel void k(global int* out) { *out = one(); }\0"sv;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): their lengths follow.
  const Owned program = create(clCreateProgramWithSource, context(), 2, std::array{first.data(), second.data()}.data(),
                               std::array{first.size(), second.size()}.data());
  check(clBuildProgram(program, 0, nullptr, "-Werror", nullptr, nullptr));
  const Buffer<int> out(1);
  Kernel(Program(program)).run({1}, out);
  EXPECT_EQ(out.read(), std::vector{1});
}

TEST(Dialects, PlainInlineGivesADefinition) {
  EXPECT_EQ(resultOf(R"(inline int twice(int x) { return 2 * x; }
                        inline __attribute__((noinline)) int thrice(int x) { return 3 * x; }
                        inline kernel void k(global int* out) { *out = twice(thrice(7)); })",
                     "-Werror -cl-opt-disable", 1),
            std::vector{42});
}

TEST(Dialects, AProgramMayDefineABuiltinsNameItself) {
  EXPECT_EQ(resultOf(R"(int rotate(int x) { return x + 1; }
                        float memcpy(float x) { return x * 2; }
                        kernel void k(global int* out) { out[0] = rotate(1); out[1] = memcpy(4); })",
                     "", 2),
            (std::vector{2, 8}));
}

TEST(Dialects, MemoryMayBeReadThroughAnotherType) {
  EXPECT_EQ(outputOf<int>("out[0] = 1; *(global float*)out = 2.0f; out[1] = out[0];", 2),
            (std::vector{0x40000000, 0x40000000}));
}

TEST(Dialects, WorkItemFunctionsHaveDefaultsBeyondTheThirdAxis) {
  EXPECT_EQ(outputOf<int>("uint axis = out[0] + 3; out[1] = get_global_id(axis); out[2] = get_local_size(axis);"
                          "out[3] = get_num_groups(~0u);",
                          4),
            (std::vector{0, 0, 1, 1}));
}

}  // namespace
}  // namespace weft::test
