#include "compiler/simplify/share_divisions.h"

namespace weft::compiler {

using namespace llvm;

void shareDivisions(Function& function) {
  // Narrower ones are made without a branch, and so share their work anyway.
  const auto divisions = filter_to_vector(collect<BinaryOperator>(function), [](const BinaryOperator* each) {
    return each->isIntDivRem() && each->getType()->isIntegerTy(64) && !isa<Constant>(each->getOperand(1));
  });
  const auto keyOf = [](const BinaryOperator* division, unsigned opcode) {
    return std::tuple(division->getParent(), opcode, division->getOperand(0), division->getOperand(1));
  };
  DenseMap<decltype(keyOf(nullptr, 0)), BinaryOperator*> quotients;
  for (BinaryOperator* division : divisions) {
    if (division->getOpcode() == Instruction::SDiv || division->getOpcode() == Instruction::UDiv) {
      const unsigned remainder = division->getOpcode() == Instruction::SDiv ? Instruction::SRem : Instruction::URem;
      quotients.try_emplace(keyOf(division, remainder), division);
    }
  }
  const auto partners = map_to_vector(
      divisions, [&](const BinaryOperator* each) { return quotients.lookup(keyOf(each, each->getOpcode())); });
  for (const auto& [remainder, quotient] : zip_equal(divisions, partners)) {
    if (quotient) {
      if (remainder->comesBefore(quotient)) {
        quotient->moveBefore(remainder->getIterator());
      }
      quotient->setIsExact(false);
      Builder builder(remainder);
      replaceAndErase(remainder, builder.CreateSub(remainder->getOperand(0),
                                                   builder.CreateMul(quotient, remainder->getOperand(1))));
    }
  }
}

}  // namespace weft::compiler
