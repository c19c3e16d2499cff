// The values in the cache, as they are once the checksum has let them through.

#include <gtest/gtest.h>

#include "platform/code/build_entry.h"
#include "platform/code/ledger.h"

namespace weft::platform {
namespace {

compiler::Program programWith(const std::string& name, size_t argumentCount) {
  return {.kind = compiler::Program::Kind::Executable,
          .kernels = {{.name = name, .arguments = std::vector<compiler::Argument>(argumentCount)}}};
}

std::string ledgerAt(Assumptions::Depth depth) {
  Recipe recipe{Facts(2), depth};
  recipe.facts.argument(1) = 7;
  return formatLedger("digest", {{"k", {.recipes = {recipe}}}});
}

TEST(Entries, ALedgerIsTakenOnlyWhole) {
  const std::string entry = ledgerAt(Assumptions::Depth::Values);
  EXPECT_EQ(parseLedger(entry, programWith("k", 2)).at("k").recipes.at(0).facts.argument(1), 7U);
  for (size_t size = 0; size < entry.size(); ++size) {
    EXPECT_TRUE(parseLedger(entry.substr(0, size), programWith("k", 2)).empty()) << size;
  }
}

TEST(Entries, ALedgerMustFitItsProgram) {
  EXPECT_TRUE(parseLedger(ledgerAt(Assumptions::Depth::Values), programWith("k", 3)).empty());
  EXPECT_TRUE(parseLedger(ledgerAt(Assumptions::Depth::Values), programWith("other", 2)).empty());
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
  EXPECT_TRUE(parseLedger(ledgerAt(Assumptions::Depth{99}), programWith("k", 2)).empty());
}

TEST(Entries, ABuildIsNotTakenWithHalfAField) {
  const size_t withoutFiles = formatBuild({.program = programWith("k", 1), .log = "log"}).size();
  const std::string entry = formatBuild({.program = programWith("k", 1), .log = "log", .consultedFiles = {{"a", "b"}}});
  EXPECT_EQ(parseBuild(entry).value_or(compiler::BuildResult()).consultedFiles.at(0).digest, "b");
  for (size_t size = 0; size < entry.size(); ++size) {
    EXPECT_EQ(parseBuild(entry.substr(0, size)).has_value(), size == withoutFiles) << size;
  }
}

}  // namespace
}  // namespace weft::platform
