#include "compiler/lower/wrap_integers.h"

#include <llvm/IR/Operator.h>

namespace weft::compiler {

using namespace llvm;

void wrapIntegers(Function& function) {
  for (Instruction& operation : make_filter_range(instructions(function), IsaPred<OverflowingBinaryOperator>)) {
    operation.setHasNoSignedWrap(false);
  }
}

}  // namespace weft::compiler
