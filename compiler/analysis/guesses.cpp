#include "compiler/analysis/guesses.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/ProfDataUtils.h>

#include "compiler/analysis/accesses.h"
#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// A bound that moves with a long loop passes through most bundles sooner or later.
bool isSettledEarly(const Instruction& instruction, const Flow& flow) {
  for (const Loop* loop = flow.loopOf(instruction.getParent()); loop; loop = loop->getParentLoop()) {
    if (!loop->hasLoopInvariantOperands(&instruction) && !flow.isShort(loop)) {
      return false;
    }
  }
  return true;
}

/// Whether the lanes of `operand` are known, and lie so close that they cannot wrap all the way round.
bool isTestable(const Value* operand, const Shapes& shapes) {
  const Stride stride = shapes.of(operand).lanes;
  if (stride.isUniform()) {
    return true;
  }
  return stride.isExact() && operand->getType()->isIntegerTy() &&
         AbsoluteValue(*stride.amount) <
             (uint64_t{1} << (operand->getType()->getIntegerBitWidth() - 2)) / shapes.extent().span;
}

bool isBoundWorthGuessing(const Instruction& instruction, const Shapes& shapes, Stride Shape::* axis) {
  return any_of(instruction.operands(), [&](const Value* operand) {
    return (shapes.of(operand).*axis).amount.value_or(0) != 0 &&
           (shapes.rangesFar(operand) || shapes.extent().guessing == Guessing::Groups);
  });
}

/// Whether a bundle's first lane probably starts a period of `value`, as it does of an id.
bool looksAligned(const Value* value, const Shapes& shapes) {
  const Value* left = nullptr;
  const Value* right = nullptr;
  const APInt* constant = nullptr;
  if (match(value, m_AddLike(m_Value(left), m_Value(right)))) {
    return looksAligned(left, shapes) && looksAligned(right, shapes);
  }
  if (match(value, m_APInt(constant))) {
    return constant->urem(shapes.extent().span) == 0;
  }
  if (const auto* cast = dyn_cast<CastInst>(value)) {
    return looksAligned(cast->getOperand(0), shapes);
  }
  return isAxisOf(value, Input::Position) || isAxisOf(value, Input::GlobalId) ||
         match(value, m_CombineOr(m_Mul(m_Value(), m_Value()), m_Shl(m_Value(), m_Value())));
}

bool isPeriodWorthGuessing(const Instruction& instruction, const Shapes& shapes) {
  const Value* operand = instruction.getOperand(0);
  if (!shapes.of(instruction.getOperand(1)).lanes.isUniform()) {
    return false;
  }
  const std::optional<uint64_t> period = periodOf(instruction, *shapes.of(operand).lanes.amount);
  if (!period) {
    return instruction.isIntDivRem() && shapes.rangesFar(operand);
  }
  const unsigned span = shapes.extent().span;
  return *period >= 4 * span || (*period >= span && *period % span == 0 && looksAligned(operand, shapes));
}

/// Whether more than the low 32 bits of `value` matter to what is computed from it.
bool needsAllBits(const Value* value, unsigned depth = 0) {
  return depth > 6 || any_of(value->users(), [&](const User* user) {
           if (const auto* address = dyn_cast<GetElementPtrInst>(user)) {
             return boundedObjectOf(address) == nullptr;
           }
           return isa<ICmpInst, PHINode, MinMaxIntrinsic>(user) ||
                  (isa<BinaryOperator>(user) && needsAllBits(user, depth + 1));
         });
}

bool isStrideWorthGuessing(const Instruction& instruction, const Stride& proved, const Shapes& shapes) {
  auto isUniform = [&](unsigned operand) { return shapes.of(instruction.getOperand(operand)).lanes.isUniform(); };
  if (proved.holdsInLow32Bits()) {
    return needsAllBits(&instruction);
  }
  if (isa<ZExtInst, SExtInst>(instruction)) {
    return instruction.getOperand(0)->getType()->getIntegerBitWidth() > 8;
  }
  if (isa<MinMaxIntrinsic>(instruction) || match(&instruction, m_Intrinsic<Intrinsic::abs>()) ||
      (isa<SaturatingInst>(instruction) && isUniform(1))) {
    return isBoundWorthGuessing(instruction, shapes, &Shape::lanes);
  }
  if (isa<SelectInst>(instruction)) {
    return isUniform(1) != isUniform(2) && shapes.isGuess(dyn_cast<Instruction>(instruction.getOperand(0)));
  }
  const bool isPeriodic = instruction.isIntDivRem() || match(&instruction, m_Shr(m_Value(), m_Value())) ||
                          instruction.getOpcode() == Instruction::And;
  return isPeriodic && isPeriodWorthGuessing(instruction, shapes);
}

}  // namespace

unsigned countBoundsWithinGroups(const Shapes& shapes, Stride Shape::* axis) {
  return count_if(shapes.guesses(), [&](const Instruction* guess) {
    const bool isBound = isa<ICmpInst, IntrinsicInst>(guess) && (shapes.of(guess).*axis).isExact();
    return isBound && any_of(guess->operands(), [&](const Value* operand) {
             return (shapes.of(operand).*axis).amount.value_or(0) != 0 && !shapes.rangesFar(operand);
           });
  });
}

bool failsEarlyAtBorders(const Shapes& shapes) {
  const Flow& flow = shapes.flow();
  auto followsALoop = [&](const Instruction* guess) {
    return any_of(flow.loops().getLoopsInPreorder(), [&](const Loop* loop) {
      return flow.position(loop->getLoopLatch()) < flow.position(guess->getParent());
    });
  };
  return !shapes.guesses().empty() && none_of(shapes.guesses(), [&](const Instruction* guess) {
    return isGuessedOfEveryLane(*guess) || followsALoop(guess);
  });
}

bool isRare(const BasicBlock* block) {
  return any_of(*block, [](const Instruction& each) {
    return isa<CallInst>(each) && cast<CallInst>(each).hasFnAttr(Attribute::Cold);
  });
}

bool isUnlikely(const BasicBlock* block) {
  const BasicBlock* before = block->getSinglePredecessor();
  const auto* branch = before ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
  SmallVector<uint32_t, 2> weights;
  if (branch && extractBranchWeights(*branch, weights) && weights.size() == 2) {
    const unsigned side = branch->getSuccessor(0) == block ? 0 : 1;
    return weights[side] * tuning::kLongOdds < weights[1 - side] || isRare(block);
  }
  return isRare(block);
}

std::optional<bool> usualOutcome(const Instruction& condition) {
  for (const User* user : condition.users()) {
    const auto* branch = dyn_cast<BranchInst>(user);
    if (branch && isRare(branch->getSuccessor(0)) != isRare(branch->getSuccessor(1))) {
      return isRare(branch->getSuccessor(1));
    }
  }
  return std::nullopt;
}

bool isGuessedOfEveryLane(const Instruction& condition) {
  return condition.getType()->isIntegerTy(1) && isa<CmpInst, BinaryOperator, SelectInst>(condition) &&
         (condition.hasMetadata(kMostlyUniform) || usualOutcome(condition));
}

Shape guessShape(const Instruction& instruction, const Shape& proved, const Shapes& shapes) {
  if (isGuessedOfEveryLane(instruction)) {
    return {};
  }
  const bool isComparison = isa<ICmpInst>(instruction) && !instruction.getType()->isVectorTy();
  if (proved.isUniform() || (!isComparison && (!proved.lanes.amount || proved.lanes.isExact())) ||
      !all_of(instruction.operands(), [&](const Value* operand) { return isTestable(operand, shapes); }) ||
      !isSettledEarly(instruction, shapes.flow())) {
    return proved;
  }
  Shape shape = proved;
  if (!isComparison) {
    if (isStrideWorthGuessing(instruction, proved.lanes, shapes)) {
      shape.lanes.bits = Stride::kExact;
    }
    return shape;
  }
  if (isBoundWorthGuessing(instruction, shapes, &Shape::lanes)) {
    shape.lanes = Stride::uniform();
  }
  if (shape.lanes.isUniform() && isBoundWorthGuessing(instruction, shapes, &Shape::rows)) {
    shape.rows = Stride::uniform();
  }
  return shape;
}

}  // namespace weft::compiler
