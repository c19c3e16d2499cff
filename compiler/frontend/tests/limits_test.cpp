#include "compiler/frontend/limits.h"

#include <llvm/Support/ErrorHandling.h>

#include <cfenv>

#include "compiler/frontend/tests/refusal.h"
#include "compiler/isolation.h"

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
