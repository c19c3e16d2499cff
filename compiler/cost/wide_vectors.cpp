#include "compiler/cost/wide_vectors.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;

bool fillsRegistersAlone(const Function& function, const Kernel& kernel) {
  size_t wide = 0;
  size_t narrow = 0;
  for (const Instruction& each : make_filter_range(instructions(function), IsaPred<BinaryOperator, IntrinsicInst>)) {
    const bool isWide = componentsOf(each.getType()) >= tuning::kManyComponents &&
                        each.getType()->getPrimitiveSizeInBits() >= kernel.target.vectorBits;
    ++(isWide ? wide : narrow);
  }
  return kernel.may("whole-vectors") && wide >= std::max(tuning::kLongVectorCode, narrow);
}

}  // namespace weft::compiler
