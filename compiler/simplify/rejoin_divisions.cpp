#include "compiler/simplify/rejoin_divisions.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// An address as a pointer, a constant and scaled indices.
struct Sum {
  Value* pointer;
  APInt constant{64, 0};
  SmallMapVector<Value*, APInt, 4> terms;
};

Sum takeApart(Value* address, const DataLayout& layout) {
  Sum sum{address};
  while (auto* step = dyn_cast<GEPOperator>(sum.pointer)) {
    step->collectOffset(layout, 64, sum.terms, sum.constant);
    sum.pointer = step->getPointerOperand();
  }
  return sum;
}

/// The division whose result `index` is, at its full value.
const BinaryOperator* divisionOf(const Value* index) {
  const auto* division =
      dyn_cast<BinaryOperator>(isa<ZExtInst, SExtInst>(index) ? cast<User>(index)->getOperand(0) : index);
  if (!division || !division->isIntDivRem() || !isa<ConstantInt>(division->getOperand(1)) ||
      !match(division->getOperand(1), m_StrictlyPositive()) || !index->getType()->isIntegerTy(64)) {
    return nullptr;
  }
  const bool isSigned = is_contained({Instruction::SDiv, Instruction::SRem}, division->getOpcode());
  return index == division || isa<SExtInst>(index) == isSigned ? division : nullptr;
}

/// Returns whether it found a quotient and a remainder to replace.
bool rejoin(Sum& sum, Builder& builder) {
  for (const auto& [row, pitch] : sum.terms) {
    const BinaryOperator* quotient = divisionOf(row);
    if (!quotient || !is_contained({Instruction::SDiv, Instruction::UDiv}, quotient->getOpcode())) {
      continue;
    }
    const bool isSigned = quotient->getOpcode() == Instruction::SDiv;
    const uint64_t divisor = cast<ConstantInt>(quotient->getOperand(1))->getZExtValue();
    for (const auto& [column, step] : sum.terms) {
      const BinaryOperator* remainder = divisionOf(column);
      if (remainder && remainder->getOpcode() == (isSigned ? Instruction::SRem : Instruction::URem) &&
          equal(remainder->operand_values(), quotient->operand_values()) && pitch == step * divisor) {
        const std::pair whole(builder.CreateIntCast(quotient->getOperand(0), builder.getInt64Ty(), isSigned), step);
        sum.terms.remove_if(
            [parts = std::array{row, column}](const auto& term) { return is_contained(parts, term.first); });
        sum.terms.try_emplace(whole.first, 64, 0).first->second += whole.second;
        return true;
      }
    }
  }
  return false;
}

}  // namespace

void rejoinDivisions(Function& function) {
  if (none_of(instructions(function), [](const Instruction& each) { return each.isIntDivRem(); })) {
    return;
  }
  for (Instruction* access : filter_to_vector(collect<Instruction>(function), IsaPred<LoadInst, StoreInst>)) {
    Use& address = access->getOperandUse(isa<StoreInst>(access) ? 1 : 0);
    Sum sum = takeApart(address, function.getDataLayout());
    Builder builder(access);
    bool hasChanged = false;
    while (rejoin(sum, builder)) {
      hasChanged = true;
    }
    if (!hasChanged) {
      continue;
    }
    for (const auto& [index, scale] : sum.terms) {
      Value* wide = builder.CreateSExtOrTrunc(index, builder.getInt64Ty());
      sum.pointer = builder.CreatePtrAdd(sum.pointer, builder.CreateMul(wide, builder.getInt(scale)));
    }
    address.set(builder.CreatePtrAdd(sum.pointer, builder.getInt(sum.constant)));
  }
}

}  // namespace weft::compiler
