// The code generator finishes with any shuffle of bytes. See widen_shuffles.cpp.

#include <gmock/gmock.h>

#include <random>

#include "compiler/jit/machine.h"

namespace weft::compiler {
namespace {

using namespace llvm;

constexpr unsigned kBytes = 64;

/// Moves runs of `run` bytes, and leaves about half of them undefined.
SmallVector<int> randomMask(std::mt19937& random, unsigned run) {
  SmallVector<int> mask;
  while (mask.size() < kBytes) {
    const int start = random() % (kBytes / run) * run;
    const bool isDefined = random() % 2 == 0;
    for (const int offset : seq<int>(run)) {
      mask.push_back(isDefined ? start + offset : PoisonMaskElem);
    }
  }
  return mask;
}

TEST(Shuffles, OfSumsOfBytesAreLoweredWithAvx512) {
  const Target target = *targetOfLevel("x86-64-v4");
  LLVMContext context;
  Module module("shuffles", context);
  Type* bytes = FixedVectorType::get(Type::getInt8Ty(context), kBytes);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const unsigned index : seq(200U)) {
    Function* function = Function::Create(FunctionType::get(bytes, {bytes, bytes}, false), Function::ExternalLinkage,
                                          "shuffle" + Twine(index), module);
    function->addFnAttr("target-features", target.features);
    Builder builder(BasicBlock::Create(context, "", function));
    Value* sum = builder.CreateAdd(function->getArg(0), function->getArg(1));
    builder.CreateRet(builder.CreateShuffleVector(sum, randomMask(random, 1 << index % 5)));
  }
  EXPECT_THAT(Machine(target).emitAssembly(module), testing::HasSubstr("shuffle199:"));
}

}  // namespace
}  // namespace weft::compiler
