#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "compiler/frontend/options.h"
#include "compiler/frontend/tests/refusal.h"

namespace weft::compiler {
namespace {

const std::string kKernel = "kernel void k(global int* v) {\n  *v = 1; // one\n}\n";

class Folder {
 public:
  Folder() : path(testing::TempDir() + "weft headers " + std::to_string(getpid())) {
    std::filesystem::create_directories(path);
  }
  ~Folder() { std::filesystem::remove_all(path); }

  void write(const std::string& name, const std::string& text) const { std::ofstream(path + "/" + name) << text; }

  const std::string path;
};

bool isCurrent(const BuildResult& result) {
  return std::ranges::all_of(result.consultedFiles,
                             [](const ConsultedFile& file) { return digestOfFile(file.path) == file.digest; });
}

TEST(Build, LogsLineColumnAndSourceLine) {
  EXPECT_TRUE(
      failsToBuild("kernel void k() {\n  int x = missing;\n}",
                   "program.cl:2:11: error: use of undeclared identifier 'missing'\n    2 |   int x = missing;"));
}

TEST(Build, DescribesArguments) {
  const KernelSignature kernel = build(R"(typedef struct { char tag; long16 wide; } Big;
      kernel void k(char c, float3 v, Big big, global const int* restrict p, constant uint* q, local volatile short* r,
                    write_only image2d_t image, sampler_t sampler) {})",
                                       "")
                                     .program.kernels.at(0);
  using enum Argument::Kind;
  const std::vector<std::tuple<Argument::Kind, uint32_t, uint32_t, std::string>> want = {
      {Value, 0, 1, "char"},           {Value, 16, 16, "float3"},          {Value, 128, 256, "Big"},
      {GlobalPointer, 384, 8, "int*"}, {ConstantPointer, 392, 8, "uint*"}, {LocalPointer, 400, 8, "short*"},
      {Image, 408, 8, "image2d_t"},    {Sampler, 416, 8, "sampler_t"}};
  ASSERT_EQ(kernel.arguments.size(), want.size());
  for (size_t index = 0; index < want.size(); ++index) {
    const Argument& got = kernel.arguments[index];
    EXPECT_EQ(std::tie(got.kind, got.offset, got.size, got.typeName), want[index]);
  }
  EXPECT_EQ(kernel.argumentBytes, 424U);
  EXPECT_TRUE(kernel.arguments[3].isConst && kernel.arguments[3].isRestrict && kernel.arguments[5].isVolatile);
  EXPECT_EQ(kernel.arguments[6].access, Argument::Access::WriteOnly);
}

TEST(Build, DescribesWhatEachKernelReaches) {
  const Program program = build(R"(global long counters[4];
      void say(void) { int big[1000]; printf("%d", big[0]); }
      kernel void inner() { local float tile[64]; tile[1] = 0; }
      __attribute__((reqd_work_group_size(4, 2, 1), vec_type_hint(uint4))) kernel void outer() { inner(); say(); })",
                                "-cl-std=CL3.0")
                              .program;
  const KernelSignature& outer = program.kernels.at(1);
  EXPECT_EQ(outer.attributes, "reqd_work_group_size(4,2,1) vec_type_hint(uint4)");
  EXPECT_EQ(outer.requiredLocalSize, (Size3{4, 2, 1}));
  EXPECT_EQ(outer.localBytes, 256U);
  EXPECT_GE(outer.privateBytes, 4000U);
  EXPECT_TRUE(outer.prints);
  EXPECT_FALSE(outer.needsUniformGroups || program.kernels[0].prints);
  EXPECT_EQ(program.globalVariableBytes, 32U);
  EXPECT_TRUE(build(kKernel, "").program.kernels.at(0).needsUniformGroups);
}

TEST(Build, RefusesWhatCouldNotRun) {
  EXPECT_TRUE(
      failsToBuild("int absent(int); kernel void k() { absent(1); }", "undefined function 'absent', called from 'k'"));
  EXPECT_TRUE(
      failsToBuild("__attribute__((overloadable)) int any(global int*); kernel void k(global int* p) { any(p); }",
                   "undefined function 'any("));
  EXPECT_TRUE(
      failsToBuild("extern constant int far; kernel void k(global int* v) { *v = far; }", "undefined variable 'far'"));
  EXPECT_TRUE(failsToBuild("void a(); void b() { a(); } void a() { b(); } kernel void k() { a(); }",
                           "'a' calls 'b' calls 'a'"));
  EXPECT_TRUE(failsToBuild(R"(kernel void k() { __asm__("nop"); })", "inline assembly"));
}

TEST(Build, RefusesTheSwizzleThatWouldCrashClang) {
  EXPECT_TRUE(failsToBuild("kernel void k(global int16* v) { v->s012.hi = 1; }", "selection of three components"));
  for (const std::string halver :
       {"int2 half_of(int4 v) { return (++v.xyz).hi; }",
        "template <class T> struct A { T v = 1; int2 h = v.xyz.hi; }; int2 half_of(int4) { A<int4> a; return a.h; }",
        "template <class T> T& g(); template <class T> int2 f(int2 h = g<T>().xyz.hi); int2 x() { return f<int4>(); "
        "}"}) {
    EXPECT_TRUE(failsToBuild(halver, "selection of three components", "-cl-std=CLC++2021")) << halver;
  }
  EXPECT_NO_THROW(build("kernel void k(global int4* v) { v->x = sizeof(v->xyz.hi); }", ""));
}

TEST(Build, IgnoresWhatNoKernelReaches) {
  EXPECT_EQ(build("int absent(); int unused() { return absent() + unused(); }" + kKernel, "").program.kernels.size(),
            1U);
}

TEST(Build, OnlyWarnsAboutWhatOldCompilersAccepted) {
  const BuildResult result =
      build("f(x) { return x; } kernel void k(global int* v) { global float* p = v; *v = f(p); }", "");
  EXPECT_NE(result.log.find("warning: incompatible pointer types"), std::string::npos);
}

TEST(Build, TakesSourcesAsPeopleSaveThem) {
  using namespace std::string_literals;
  const std::string clean = build(kKernel, "").program.bitcode;
  for (const std::string& source :
       {"\xEF\xBB\xBF" + kKernel, kKernel + '\0', "/* caf\xE9 \xE6\x97\xA5 */" + kKernel,
        "// \xFF\n" + kKernel + "// end", "kernel void k(global int* v) {\r\n  *v = \\\r\n1; // one\r\n}"s,
        "kernel void k(global int* v) {\0 *v = 1; }\0"s}) {
    const BuildResult result = build(source, "-Werror");
    EXPECT_TRUE(result.program.bitcode == clean) << source;
    EXPECT_EQ(result.log, "");
  }
}

TEST(Options, DefineMacrosAndChooseTheVersion) {
  EXPECT_EQ(
      build("#if A + B != 3 || __OPENCL_C_VERSION__ != 120 || __OPENCL_VERSION__ != 310\n#error\n#endif\n" + kKernel,
            " -D A  -DB=\"1 + 1\"\n")
          .log,
      "");
  EXPECT_EQ(build("#if __OPENCL_C_VERSION__ != 110 || !__FAST_RELAXED_MATH__\n#error\n#endif\n",
                  "-cl-std=CL1.1 -cl-fast-relaxed-math")
                .log,
            "");
}

TEST(Options, AreGroupedByDoubleQuotesAlone) {
  using Words = std::vector<std::string>;
  const auto valuesOf = [](const char* text) {
    Words words = parseCompileOptions(text).clangArguments;
    std::erase_if(words, [](const std::string& word) { return word.starts_with('-'); });
    return words;
  };
  EXPECT_EQ(valuesOf(R"(-DA='0' -I it's -DB='\\' -DC=a\n)"), (Words{"A='0'", "it's", R"(B='\\')", R"(C=a\n)"}));
  EXPECT_EQ(valuesOf(R"(-DA="1 + 2" -D "B=x y" "-DC=' '" -DD="" "")"), (Words{"A=1 + 2", "B=x y", "C=' '", "D="}));
  EXPECT_EQ(valuesOf(R"(-DA=\"x\" -DB="\"x y\n\"" -I "a\\" -Ib\)"),
            (Words{R"(A="x")", R"(B="x y\n")", R"(a\\)", "b\\"}));
  EXPECT_EQ(valuesOf("\t-DA\r\n-DB "), (Words{"A", "B"}));
  EXPECT_TRUE(isRefused([] { build(kKernel, "-DA=\"1 -DB"); }, Error::Cause::Options, "quote is not closed"));
}

TEST(Options, OfOtherVendorsAreIgnored) {
  EXPECT_EQ(build(kKernel, "-Werror -cl-nv-verbose -cl-nv-maxrregcount=32 -fno-bin-llvmir -O3 -cl-strict-aliasing").log,
            "");
}

TEST(Options, ThatAreUnknownAreNamed) {
  for (const std::string option :
       {"-cl-make-it-quick", "-cl-finite-math", "-cl-std=CL9", "-D", "-load", "stray", "-create-library"}) {
    EXPECT_TRUE(isRefused([&] { build(kKernel, "-w " + option); }, Error::Cause::Options, "'" + option + "'"));
  }
  EXPECT_TRUE(
      isRefused([] { link({}, "-I -create-library -enable-link-options"); }, Error::Cause::Options, "needs '-c"));
  EXPECT_TRUE(isRefused([] { link({}, "-I -create-library -bad"); }, Error::Cause::Options, "'-bad'"));
  EXPECT_TRUE(isRefused([] { link({}, "-enable-link-options"); }, Error::Cause::Options, "-create-library"));
}

TEST(Features, EachHasItsMacro) {
  const auto requireAll = [](std::span<const std::string_view> names) {
    std::string source;
    for (const std::string_view name : names) {
      source += "#ifndef " + std::string(name) + "\n#error " + std::string(name) + "\n#endif\n";
    }
    return source + "#if defined cl_khr_gl_sharing\n#error\n#endif\n";
  };
  EXPECT_EQ(build(requireAll(languageFeatures()), "-cl-std=CL3.0").log, "");
  for (const char* options : {"-cl-std=CL2.0", "-cl-std=CL3.0", "-cl-std=CL3.1", "-cl-std=CLC++2021"}) {
    EXPECT_EQ(build(requireAll(languageExtensions()), options).log, "");
  }
}

TEST(Features, AMacroIsDefinedExactlyWhereItsFunctionsAre) {
  const std::pair<std::string, std::string> kUses[] = {
      {"cl_ext_float_atomics", "atomic_fetch_add((global atomic_float*)v, 1.0f)"},
      {"cl_khr_extended_async_copies", "async_work_group_copy_2D2D(v, 0, own, 0, 4, 1, 1, 1, 1, 0)"},
      {"cl_khr_extended_bit_ops", "bit_reverse(1)"},
      {"cl_khr_integer_dot_product", "dot_4x8packed_uu_uint(1, 2)"},
      {"cl_khr_kernel_clock", "clock_read_hilo_sub_group()"},
      {"cl_khr_subgroup_rotate", "sub_group_rotate(1, 1)"},
      {"cl_khr_work_group_uniform_arithmetic", "work_group_reduce_xor(1)"}};
  const auto builds = [](const std::string& source, const char* options) {
    return !isRefused([&] { build(source, options); }, Error::Cause::Program, "error");
  };
  for (const char* options : {"-cl-std=CL1.1", "", "-cl-std=CL2.0", "-cl-std=CL3.1", "-cl-std=CLC++2021"}) {
    for (const auto& [macro, call] : kUses) {
      EXPECT_EQ(builds("#ifndef " + macro + "\n#error\n#endif\n", options),
                builds("kernel void k(global int* v, local int* own) { " + call + "; }", options))
          << macro << " " << options;
    }
  }
}

TEST(Features, EachExtensionMayBeEnabledByAPragma) {
  std::string source;
  for (const std::string_view name : languageExtensions()) {
    source += "#pragma OPENCL EXTENSION " + std::string(name) + " : enable\n";
  }
  for (const char* options : {"", "-cl-std=CL3.0", "-cl-std=CLC++2021"}) {
    EXPECT_EQ(build(source, options).log, "");
  }
  const std::string inMacro = R"x(#define ON(x) _Pragma(#x)
      ON(OPENCL EXTENSION cl_khr_subgroup_ballot : enable) _Pragma("OPENCL EXTENSION cl_khr_subgroup_rotate : enable"))x";
  EXPECT_EQ(build(inMacro, "").log, "");
  EXPECT_NE(build(source + "#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable\n", "").log, "");
}

TEST(Includes, AreRecordedWhetherFoundOrNot) {
  const Folder folder;
  std::filesystem::create_directory(folder.path + "/first");
  const auto buildNow = [&] {
    return build("#include <k.h>", "-I \"" + folder.path + "/first\" -I\"" + folder.path + "\"");
  };
  folder.write("k.h", kKernel);
  BuildResult result = buildNow();
  EXPECT_TRUE(isCurrent(result));
  folder.write("k.h", kKernel + "\n");
  EXPECT_FALSE(isCurrent(result));
  result = buildNow();
  folder.write("first/k.h", kKernel);
  EXPECT_FALSE(isCurrent(result));
}

TEST(Includes, NeverWaitOnAPipe) {
  const Folder folder;
  ASSERT_EQ(mkfifo((folder.path + "/pipe.h").c_str(), 0600), 0);
  EXPECT_TRUE(failsToBuild("#include \"" + folder.path + "/pipe.h\"", "cannot open file"));
}

TEST(Includes, OfTheClockAreReported) {
  EXPECT_TRUE(build("constant char when[] = __TIME__;", "").readsClock);
  EXPECT_FALSE(build(kKernel, "").readsClock);
}

TEST(Link, JoinsObjectsAndLibraries) {
  const Header headers[] = {
      {"", "#error"}, {"lib/twice.h", "int twice(int); inline int own() { return 1; }"}, {"lib/twice.h", "#error"}};
  const Program user =
      compile("#include \"lib/twice.h\"\nkernel void k(global int* v) { *v = twice(own()); }", "", headers).program;
  const Program twice =
      compile("#include <lib/twice.h>\nint twice(int x) { return 2 * x * own(); }", "", headers).program;
  const Program library = link(std::array{&twice}, "-create-library").program;
  EXPECT_EQ(library.kind, Program::Kind::Library);
  EXPECT_EQ(link(std::array{&user, &library}, "").program.kernels.at(0).name, "k");
  EXPECT_TRUE(isRefused([&] { link(std::array{&user}, ""); }, Error::Cause::Program, "undefined function 'twice'"));
  EXPECT_TRUE(isRefused([&] { link(std::array{&twice, &library}, ""); }, Error::Cause::Program, "'twice'"));
}

}  // namespace
}  // namespace weft::compiler
