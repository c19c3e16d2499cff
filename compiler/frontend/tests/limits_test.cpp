#include "compiler/frontend/limits.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ErrorHandling.h>

#include <cfenv>

#include "compiler/frontend/tests/refusal.h"
#include "compiler/support/isolation.h"

namespace weft::compiler {
namespace {

std::string repeat(const std::string& text, size_t count) {
  std::string result;
  while (count-- > 0) {
    result += text;
  }
  return result;
}

std::string inKernel(const std::string& body) { return "kernel void k(global int* v, int x) {" + body + "}"; }

TEST(Limits, AdmitTheLongestExpression) {
  EXPECT_EQ(build(inKernel("*v = x" + repeat("+x", kMaxExpressionTokens / 2 - 20) + ";"), "").log, "");
}

TEST(Limits, AdmitTablesLongerThanAnyExpression) {
  EXPECT_EQ(build("constant int table[][1] = {" + repeat("{1},", kMaxExpressionTokens / 2) + "};", "").log, "");
}

TEST(Limits, RefuseLongerExpressions) {
  EXPECT_TRUE(
      failsToBuild(inKernel("*v = x" + repeat("+x", kMaxExpressionTokens) + ";"), "this expression has more than"));
}

TEST(Limits, RefuseDeepNesting) {
  EXPECT_TRUE(failsToBuild(inKernel("*v = " + repeat("(", 20000) + "1" + repeat(")", 20000) + ";"), "nesting level"));
  EXPECT_TRUE(failsToBuild(inKernel("*v = " + repeat("!", 100000) + "x;"), "nested too deeply"));
  EXPECT_TRUE(failsToBuild("#if " + repeat("(", 1000000) + "\n#endif", "nested too deeply"));
  EXPECT_TRUE(failsToBuild("#include __FILE__", "program.cl"));
}

TEST(Limits, RefuseMacrosThatExplode) {
  EXPECT_TRUE(
      failsToBuild("#define D(x) x x x x\n" + repeat("D(", 30) + ";" + repeat(")", 30), "macros expand beyond"));
  std::string silent = "#define M0\n";
  for (int level = 1; level <= 40; ++level) {
    silent += "#define M" + std::to_string(level) + repeat(" M" + std::to_string(level - 1), 2) + "\n";
  }
  EXPECT_TRUE(failsToBuild(silent + "M40", "macros expand beyond"));
}

TEST(Limits, RefuseTokensThatDouble) {
  const std::string doubled = "#define D(x) C(x)\nint " + repeat("D(", 40) + "x" + repeat(")", 40) + ";";
  EXPECT_TRUE(failsToBuild("#define C(x) x##x\n" + doubled, "a macro is given a token of more than"));
  EXPECT_TRUE(failsToBuild("#define C(x) #x\n" + doubled, "a macro is given a token of more than"));
  EXPECT_TRUE(failsToBuild("#define WIDE ;" + std::string(1 << 20, ' ') + ";\n" + inKernel(repeat("WIDE ", 3000)),
                           "macros expand beyond"));
}

TEST(Limits, RefuseTemplatesThatExplode) {
  const std::string source = R"(template <class> struct Left; template <class> struct Right;
    template <int depth, class T> struct Tree { enum { n = Tree<depth - 1, Left<T>>::n + Tree<depth - 1, Right<T>>::n }; };
    template <class T> struct Tree<0, T> { enum { n = 1 }; };
    constant int leaves = Tree<40, int>::n;)";
  EXPECT_TRUE(isRefused([&] { build(source, "-cl-std=CLC++2021"); }, Error::Cause::Program, "are instantiated more"));
}

TEST(Limits, RefuseHugeTables) {
  EXPECT_TRUE(failsToBuild("constant int table[1000000000] = {1};", "initialized variables take more than"));
  EXPECT_EQ(build("global char table[1L << 32];", "-cl-std=CL3.0").program.globalVariableBytes, size_t{1} << 32);
}

TEST(Limits, CutOffWarnings) {
  const std::string log = build(inKernel(repeat("x == 1;\n", 3 * kMaxWarnings)), "").log;
  EXPECT_EQ(llvm::StringRef(log).count("warning:"), kMaxWarnings);
}

TEST(Limits, RefuseHugeText) {
  EXPECT_TRUE(failsToBuild(std::string(kMaxSourceBytes + 1, ' '), "larger than the limit"));
  EXPECT_TRUE(
      isRefused([] { checkBuildOptions(std::string(kMaxOptionBytes + 1, ' ')); }, Error::Cause::Options, "limit"));
}

TEST(Isolation, TurnsFatalErrorsIntoExceptions) {
  EXPECT_TRUE(
      isRefused([] { runIsolated([] { llvm::report_fatal_error("broken"); }); }, Error::Cause::Internal, "broken"));
  EXPECT_TRUE(
      isRefused([] { runIsolated([] { llvm::report_bad_alloc_error(""); }); }, Error::Cause::Resources, "memory"));
  EXPECT_EQ(build(inKernel(""), "").program.kernels.size(), 1U);
}

TEST(Isolation, KeepsRoundingModesApart) {
  std::fesetround(FE_UPWARD);
  int inside = -1;
  runIsolated([&] { inside = std::fegetround(); });
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(inside, FE_TONEAREST);
}

}  // namespace
}  // namespace weft::compiler
