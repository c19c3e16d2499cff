#include <gtest/gtest.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>
#include <set>

#include "compiler/driver/pass.h"

namespace weft::compiler {
namespace {

std::set<std::string> passesThatTestsRun() {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(WEFT_PASS_TESTS)) {
    const auto file = llvm::MemoryBuffer::getFile(entry.path().string());
    for (const llvm::StringRef rest : llvm::drop_begin(llvm::split(file ? (*file)->getBuffer() : "", "--passes "))) {
      for (const llvm::StringRef name : llvm::split(llvm::getToken(rest).first, ',')) {
        names.insert(name.str());
      }
    }
  }
  return names;
}

TEST(Table, EveryPassHasATestOnIr) {
  const std::set<std::string> tested = passesThatTestsRun();
  for (const Stage& stage : allStages()) {
    for (const Pass& pass : stage.passes) {
      EXPECT_TRUE(tested.contains(pass.name.str())) << pass.name.str();
    }
  }
}

// Otherwise switching one off would break another.
TEST(Table, NoOptionalPassGivesOrEndsAProperty) {
  for (const Stage& stage : allStages()) {
    for (const Pass& pass : stage.passes) {
      EXPECT_TRUE(pass.need == Pass::Required || (pass.gives | pass.ends) == 0) << pass.name.str();
    }
  }
}

}  // namespace
}  // namespace weft::compiler
