#include "compiler/analysis/wide_vectors.h"

#include <llvm/IR/IntrinsicInst.h>

namespace weft::compiler {

using namespace llvm;

bool fillsRegistersAlone(const Function& function, const Kernel& kernel) {
  constexpr size_t kLongCode = 400;
  constexpr unsigned kManyComponents = 8;
  size_t wide = 0;
  size_t narrow = 0;
  for (const Instruction& each : make_filter_range(instructions(function), IsaPred<BinaryOperator, IntrinsicInst>)) {
    const bool isWide = componentsOf(each.getType()) >= kManyComponents &&
                        each.getType()->getPrimitiveSizeInBits() >= kernel.target.vectorBits;
    ++(isWide ? wide : narrow);
  }
  return kernel.may(Optimisation::WholeVectors) && wide >= std::max(kLongCode, narrow);
}

}  // namespace weft::compiler
