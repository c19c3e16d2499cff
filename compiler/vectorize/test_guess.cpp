#include "compiler/vectorize/test_guess.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/guesses.h"
#include "compiler/vectorize/widen.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The order in which `instruction` is monotonic, as the predicate for "at most"; none if wrapping does no harm.
std::optional<CmpInst::Predicate> orderOf(const Instruction& instruction) {
  if (isa<CastInst, SelectInst>(instruction) || instruction.getOpcode() == Instruction::And) {
    return std::nullopt;
  }
  const auto* comparison = dyn_cast<ICmpInst>(&instruction);
  const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction);
  const bool isSigned =
      (comparison && comparison->isSigned()) || (extreme && extreme->isSigned()) ||
      PatternMatch::match(&instruction, PatternMatch::m_Intrinsic<Intrinsic::abs>()) ||
      is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr}, instruction.getOpcode());
  return isSigned ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE;
}

Value* emitGuessedOperation(Builder& ir, const Instruction& instruction, function_ref<Value*(Value*)> operandFor) {
  if (instruction.isIntDivRem()) {
    return divideSafely(ir, cast<BinaryOperator>(instruction).getOpcode(), operandFor(instruction.getOperand(0)),
                        operandFor(instruction.getOperand(1)));
  }
  return cloneOnto(ir, instruction, operandFor);
}

/// Of a clamp that is guessed not to bite: what it lets through. Using that keeps the clamp out of every address.
Value* passedOperand(const Instruction& instruction, const Shapes& shapes) {
  if (!isa<MinMaxIntrinsic>(instruction)) {
    return nullptr;
  }
  auto passes = [&](unsigned number) {
    return shapes.of(instruction.getOperand(number)).lanes.amount == shapes.of(&instruction).lanes.amount;
  };
  return passes(0) == passes(1) ? nullptr : instruction.getOperand(passes(0) ? 0 : 1);
}

/// Tests one row.
class RowTest {
 public:
  RowTest(BundleBuilder& builder, Instruction& instruction, unsigned row)
      : builder_(builder), ir_(builder.ir), instruction_(instruction), row_(row) {}

  Value* holds() {
    if (all_of(instruction_.operands(), [&](const Value* operand) { return builder_.isSameInLanes(operand); })) {
      return ir_.getTrue();
    }
    if (ICmpInst::isEquality(predicate())) {
      return neverMeet();
    }
    Value* holds = keepsToLine();
    if (const std::optional<CmpInst::Predicate> order = orderOf(instruction_)) {
      for (Value* operand : instruction_.operands()) {
        if (const int64_t stride = strideOf(operand)) {
          holds = ir_.CreateAnd(holds, ir_.CreateICmp(stride > 0 ? *order : CmpInst::getSwappedPredicate(*order),
                                                      first(operand), last(operand)));
        }
      }
    }
    return holds;
  }

 private:
  CmpInst::Predicate predicate() const {
    const auto* comparison = dyn_cast<ICmpInst>(&instruction_);
    return comparison ? comparison->getPredicate() : CmpInst::BAD_ICMP_PREDICATE;
  }

  int64_t strideOf(const Value* value) const { return *builder_.shapes.of(value).lanes.amount; }
  Value* first(Value* operand) const { return builder_.lead(operand, row_); }
  Value* last(Value* operand) const {
    return builder_.lane(operand, {row_, builder_.bundle.columns - 1}, builder_.bundle.lanes - 1);
  }

  /// One line stays on its side of another if it does so where the two are closest.
  Value* neverBites(Value* passed) {
    Value* bound = instruction_.getOperand(instruction_.getOperand(0) == passed ? 1 : 0);
    const CmpInst::Predicate wins = CmpInst::getNonStrictPredicate(cast<MinMaxIntrinsic>(instruction_).getPredicate());
    const bool pullsAway = ICmpInst::isGE(wins) == (strideOf(passed) > strideOf(bound));
    return pullsAway ? ir_.CreateICmp(wins, first(passed), first(bound))
                     : ir_.CreateICmp(wins, last(passed), last(bound));
  }

  Value* keepsToLine() {
    if (Value* passed = passedOperand(instruction_, builder_.shapes)) {
      return neverBites(passed);
    }
    if (instruction_.getOpcode() == Instruction::And && builder_.isSameInLanes(&instruction_)) {
      // The mask may have holes, so all the bits from its lowest up must agree.
      Value* operand = instruction_.getOperand(0);
      const unsigned lowest = cast<ConstantInt>(instruction_.getOperand(1))->getValue().countr_zero();
      return ir_.CreateIsNull(ir_.CreateLShr(ir_.CreateXor(first(operand), last(operand)), lowest));
    }
    return ir_.CreateICmpEQ(emitGuessedOperation(ir_, instruction_, [&](Value* each) { return last(each); }),
                            last(&instruction_));
  }

  /// Two lines are unequal all along if the difference between them does not pass through zero.
  Value* neverMeet() {
    Value* left = instruction_.getOperand(0);
    Value* right = instruction_.getOperand(1);
    if (strideOf(left) < strideOf(right)) {
      std::swap(left, right);
    }
    const uint64_t closing = (strideOf(left) - strideOf(right)) * (builder_.bundle.span() - 1);
    if (closing == 0) {
      return ir_.getTrue();
    }
    return ir_.CreateICmpUGT(ir_.CreateSub(first(right), first(left)), ConstantInt::get(left->getType(), closing));
  }

  BundleBuilder& builder_;
  Builder& ir_;
  Instruction& instruction_;
  unsigned row_;
};

/// A condition on values without a stride has to be tested in every lane.
Value* defineAndTestEveryLane(BundleBuilder& builder, Instruction& condition, const Mask& mask) {
  Builder& ir = builder.ir;
  auto isEverywhere = [&](bool outcome) {
    return ir.CreateNot(anyOf(ir, map_to_vector(builder.parts(builder.bundle.rows), [&](Part part) {
                                Value* lanes = computeVector(builder, condition, part, mask);
                                Value* others = outcome ? ir.CreateNot(lanes) : lanes;
                                return mask.isFull() ? others : ir.CreateAnd(others, mask.of(part));
                              })));
  };
  if (const std::optional<bool> usual = usualOutcome(condition)) {
    builder.define(&condition, {.leads = {ir.getInt1(*usual)}});
    return isEverywhere(*usual);
  }
  Value* isTrue = isEverywhere(true);
  builder.define(&condition, {.leads = {isTrue}});
  return ir.CreateOr(isTrue, isEverywhere(false));
}

}  // namespace

Value* defineAndTestGuess(BundleBuilder& builder, Instruction& instruction, const Mask& mask) {
  if (isGuessedOfEveryLane(instruction)) {
    return defineAndTestEveryLane(builder, instruction, mask);
  }
  Builder& ir = builder.ir;
  const bool rowsDiffer =
      any_of(instruction.operands(), [&](const Value* operand) { return builder.rowsOf(operand) > 1; });
  Value* passed = passedOperand(instruction, builder.shapes);
  const auto leads = map_to_vector(seq(rowsDiffer ? builder.bundle.rows : 1), [&](unsigned row) {
    return passed ? builder.lead(passed, row)
                  : emitGuessedOperation(ir, instruction, [&](Value* operand) { return builder.lead(operand, row); });
  });
  builder.define(&instruction, {.leads = SmallVector<Value*, 2>(leads.begin(), leads.end())});

  Value* holds = ir.getTrue();
  for (const auto& [row, lead] : enumerate(leads)) {
    holds = ir.CreateAnd(RowTest(builder, instruction, row).holds(), holds);
    if (row > 0 && builder.rowsOf(&instruction) == 1) {
      holds = ir.CreateAnd(ir.CreateICmpEQ(lead, leads.front()), holds);
    }
  }
  return holds;
}

}  // namespace weft::compiler
