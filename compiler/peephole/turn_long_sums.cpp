#include "compiler/peephole/turn_long_sums.h"

namespace weft::compiler {

using namespace llvm;

void turnLongSums(Function& function) {
  constexpr unsigned kLongSum = 32;
  DenseMap<const Value*, unsigned> lengths;
  for (Instruction& each : instructions(function)) {
    if (each.getOpcode() != Instruction::Add) {
      continue;
    }
    // The code generator would put a constant back in second place.
    if (lengths.lookup(each.getOperand(0)) >= kLongSum && !isa<Constant>(each.getOperand(1))) {
      cast<BinaryOperator>(each).swapOperands();
    }
    const unsigned before = lengths.lookup(each.getOperand(0));
    lengths[&each] = before + 1;
  }
}

}  // namespace weft::compiler
