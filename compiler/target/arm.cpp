#include "compiler/target/architecture.h"

namespace weft::compiler {

using namespace llvm;

namespace {

void describeVectors(Features& features, Target& target) {
  // Every pass takes a vector's length for a constant.
  std::erase_if(features, [](StringRef name) { return name.contains("sve") || name.starts_with("sme"); });
  target.hasFma = true;
  target.hasWeakMemoryOrder = true;
  target.conversionsSaturate = true;
  target.vectorRegisters = 32;
}

}  // namespace

Architecture arm() {
  return {.triple = "aarch64-unknown-linux-gnu",
          .baseCpu = "generic",
          .levels = {{"armv8-a", {"fp-armv8", "neon"}}},
          .dropWhatImplies = [](StringRef, StringMap<bool>&) {},
          .describeVectors = describeVectors};
}

}  // namespace weft::compiler
