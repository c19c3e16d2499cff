#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/primitives.h"
#include "compiler/ir/subroutines.h"
#include "compiler/vectorize/divide.h"
#include "compiler/vectorize/freeze.h"
#include "compiler/vectorize/widen.h"

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// An `or` that the analysis took for a sum must be one in inactive lanes too.
bool isSum(const Instruction& instruction) {
  const auto* bitwise = dyn_cast<PossiblyDisjointInst>(&instruction);
  return bitwise && bitwise->isDisjoint();
}

Value* emitLead(BundleBuilder& builder, Instruction& instruction, unsigned row, const Mask& mask) {
  auto leadOf = [&](Value* operand) { return builder.lead(operand, row); };
  if (mayTrap(instruction, mask)) {
    return divideSafely(builder.ir, cast<BinaryOperator>(instruction).getOpcode(), leadOf(instruction.getOperand(0)),
                        leadOf(instruction.getOperand(1)));
  }
  Value* lead = cloneOnto(builder.ir, instruction, leadOf);
  // With every lane active the first is a real work-item, and this promise lets an index in a loop be widened.
  if (mask.isFull() && isa<OverflowingBinaryOperator>(instruction) && instruction.hasNoSignedWrap()) {
    cast<Instruction>(lead)->setHasNoSignedWrap();
  }
  return freezeIfPoison(builder.ir, lead);
}

bool hasConstantIndex(const Instruction& access) {
  const auto* index = dyn_cast<ConstantInt>(access.getOperand(access.getNumOperands() - 1));
  return index && index->getValue().ult(componentsOf(access.getOperand(0)->getType()));
}

/// Emits one vector of an instruction that only computes.
class VectorEmitter {
 public:
  VectorEmitter(BundleBuilder& builder, Instruction& instruction, Part part)
      : builder_(builder), ir_(builder.ir), instruction_(instruction), part_(part) {}

  Value* emit(const Mask& mask) {
    const Builder::FastMathFlagGuard restoreFlags(ir_);
    if (isa<FPMathOperator>(instruction_)) {
      ir_.setFastMathFlags(instruction_.getFastMathFlags());
    }
    if (const auto* binary = dyn_cast<BinaryOperator>(&instruction_)) {
      return emitBinary(binary->getOpcode(), mask);
    }
    if (const auto* cast = dyn_cast<CastInst>(&instruction_)) {
      return emitCast(*cast);
    }
    if (const auto* comparison = dyn_cast<CmpInst>(&instruction_)) {
      return ir_.CreateCmp(comparison->getPredicate(), operand(0), operand(1));
    }
    switch (instruction_.getOpcode()) {
      case Instruction::FNeg:
        return ir_.CreateFNeg(operand(0));
      case Instruction::Freeze:
        return ir_.CreateFreeze(operand(0));
      case Instruction::Select:
        return emitSelect();
      case Instruction::GetElementPtr:
        return emitAddress();
      case Instruction::ExtractValue:
        return ir_.CreateExtractValue(operand(0), cast<ExtractValueInst>(instruction_).getIndices());
      case Instruction::ExtractElement:
        return builder_.component(operand(0), index(1));
      case Instruction::InsertElement:
        return emitInsertion();
      case Instruction::ShuffleVector:
        return emitShuffle();
      default:
        return isWordOperation(&instruction_)
                   ? insertWordOperation(ir_, *primitiveOf(&instruction_), operand(0), operand(1))
                   : emitIntrinsic();
    }
  }

 private:
  Value* operand(unsigned number) const { return builder_.vector(instruction_.getOperand(number), part_); }
  unsigned index(unsigned number) const { return cast<ConstantInt>(instruction_.getOperand(number))->getZExtValue(); }
  unsigned components(unsigned number) const { return componentsOf(instruction_.getOperand(number)->getType()); }
  Type* wideType() const { return builder_.wideType(instruction_.getType()); }

  Value* emitBinary(Instruction::BinaryOps opcode, const Mask& mask) {
    if (instruction_.isIntDivRem()) {
      return divideLanes(builder_, cast<BinaryOperator>(instruction_), part_, mask);
    }
    const bool addsUp = isSum(instruction_) && builder_.shapes.of(&instruction_).lanes.amount;
    return ir_.CreateBinOp(addsUp ? Instruction::Add : opcode, operand(0), operand(1));
  }

  Value* emitCast(const CastInst& cast) {
    Value* source = operand(0);
    const unsigned bits = source->getType()->getScalarSizeInBits();
    // A component that was shifted out of a word is best left in it.
    Value* word = nullptr;
    if (isa<ZExtInst, UIToFPInst>(cast) && match(source, m_Trunc(m_Value(word))) &&
        word->getType()->getScalarSizeInBits() == 32) {
      source = ir_.CreateAnd(word, maskTrailingOnes<uint32_t>(bits));
      return isa<ZExtInst>(cast) ? ir_.CreateZExtOrTrunc(source, wideType()) : ir_.CreateSIToFP(source, wideType());
    }
    // Most CPUs convert only signed integers in one instruction.
    const bool isSignedToo = isa<UIToFPInst>(cast) && cast.hasNonNeg();
    return ir_.CreateCast(isSignedToo ? Instruction::SIToFP : cast.getOpcode(), source, wideType());
  }

  Value* emitSelect() {
    // `a && b` and `a || b`. No lane of a bundle is poison, so `b` can do no harm.
    if (match(&instruction_, m_LogicalAnd())) {
      return ir_.CreateAnd(operand(0), operand(1));
    }
    if (match(&instruction_, m_LogicalOr())) {
      return ir_.CreateOr(operand(0), operand(2));
    }
    return builder_.blend(operand(0), operand(1), operand(2));
  }

  Value* emitAddress() {
    auto scalarOrVector = [&](Value* each) {
      return builder_.isSameInLanes(each) ? builder_.lead(each, part_.row) : builder_.vector(each, part_);
    };
    auto& address = cast<GetElementPtrInst>(instruction_);
    Value* result = ir_.CreateGEP(address.getSourceElementType(), scalarOrVector(address.getPointerOperand()),
                                  map_to_vector(address.indices(), scalarOrVector));
    return result->getType()->isVectorTy() ? result : builder_.broadcast(result);
  }

  bool isFollowedByInsertion() const {
    const auto* next = instruction_.hasOneUse() ? dyn_cast<InsertElementInst>(instruction_.user_back()) : nullptr;
    return next && hasConstantIndex(*next);
  }

  /// A run of insertions is one interleaving of its components.
  Value* emitInsertion() {
    if (isFollowedByInsertion()) {
      return PoisonValue::get(wideType());
    }
    SmallVector<Value*> columns(components(0), nullptr);
    Value* rest = &instruction_;
    for (const InsertElementInst* insertion = nullptr;
         (insertion = dyn_cast<InsertElementInst>(rest)) && hasConstantIndex(*insertion);
         rest = insertion->getOperand(0)) {
      Value*& column = columns[cast<ConstantInt>(insertion->getOperand(2))->getZExtValue()];
      column = column ? column : builder_.vector(insertion->getOperand(1), part_);
    }
    for (const auto& [component, column] : enumerate(columns)) {
      column = column ? column : builder_.component(builder_.vector(rest, part_), component);
    }
    return builder_.interleave(columns);
  }

  Value* emitShuffle() {
    if (Value* scalar = getSplatValue(&instruction_)) {
      return builder_.spread(builder_.vector(scalar, part_), wideType());
    }
    const int size = components(0);
    const ArrayRef<int> pattern = cast<ShuffleVectorInst>(instruction_).getShuffleMask();
    if (Value* wide = operand(0); builder_.wasInterleaved(wide) && *max_element(pattern) < size) {
      return builder_.interleave(
          map_to_vector(pattern, [&](int source) { return builder_.component(wide, std::max(source, 0)); }));
    }
    const int lanes = builder_.bundle.lanes;
    SmallVector<int> sources;
    for (int lane = 0; lane < lanes; ++lane) {
      for (const int source : pattern) {
        sources.push_back(source < 0 ? source : (source / size * lanes + lane) * size + source % size);
      }
    }
    return ir_.CreateShuffleVector(operand(0), operand(1), sources);
  }

  Value* emitIntrinsic() {
    const auto& call = cast<IntrinsicInst>(instruction_);
    const auto arguments = map_to_vector(seq(call.arg_size()), [&](unsigned number) {
      return isVectorIntrinsicWithScalarOpAtArg(call.getIntrinsicID(), number, nullptr)
                 ? builder_.lead(call.getArgOperand(number), part_.row)
                 : operand(number);
    });
    return ir_.CreateIntrinsic(wideType(), call.getIntrinsicID(), arguments);
  }

  BundleBuilder& builder_;
  Builder& ir_;
  Instruction& instruction_;
  Part part_;
};

bool hasVectorForm(const IntrinsicInst& call, const BundleBuilder& builder) {
  const Intrinsic::ID id = call.getIntrinsicID();
  return (isTriviallyVectorizable(id) || isa<WithOverflowInst>(call) || id == Intrinsic::frexp ||
          id == Intrinsic::arithmetic_fence) &&
         all_of(seq(call.arg_size()), [&](unsigned number) {
           return !isVectorIntrinsicWithScalarOpAtArg(id, number, nullptr) ||
                  builder.isSameInLanes(call.getArgOperand(number));
         });
}

bool hasVectorForm(const Instruction& instruction, const BundleBuilder& builder) {
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
    return hasVectorForm(*call, builder);
  }
  if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
    return hasConstantIndex(instruction);
  }
  return (!isa<CallInst>(instruction) || isWordOperation(&instruction)) &&
         !(isa<GetElementPtrInst>(instruction) && instruction.getType()->isVectorTy());
}

}  // namespace

Value* computeVector(BundleBuilder& builder, Instruction& instruction, Part part, const Mask& mask) {
  Value* result = VectorEmitter(builder, instruction, part).emit(mask);
  return isa<InsertElementInst, ShuffleVectorInst>(instruction) ? result : freezeIfPoison(builder.ir, result);
}

Value* cloneOnto(Builder& builder, const Instruction& instruction, function_ref<Value*(Value*)> operandFor) {
  if (isSum(instruction)) {
    return builder.CreateAdd(operandFor(instruction.getOperand(0)), operandFor(instruction.getOperand(1)));
  }
  Instruction* clone = instruction.clone();
  for (Use& operand : clone->operands()) {
    operand.set(operandFor(operand));
  }
  if (!isa<FPMathOperator>(clone)) {
    clone->dropPoisonGeneratingAnnotations();
  }
  clone->dropUBImplyingAttrsAndMetadata();
  return builder.Insert(clone, instruction.getName());
}

void widenInstruction(BundleBuilder& builder, Instruction& instruction, const Mask& mask) {
  if (primitiveOf(&instruction) == Primitive::Converge) {
    return;
  }
  if (auto* load = dyn_cast<LoadInst>(&instruction)) {
    widenLoad(builder, *load, mask);
  } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    widenStore(builder, *store, mask);
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    widenAtomic(builder, instruction, mask);
  } else if (callsSubroutine(instruction)) {
    widenCall(builder, cast<CallInst>(instruction), mask);
  } else if (primitiveOf(&instruction) == Primitive::LanesAgree) {
    widenAgreement(builder, cast<CallInst>(instruction), mask);
  } else if (needsConvergence(instruction)) {
    widenSubGroupOperation(builder, cast<CallInst>(instruction), mask);
  } else if (isa<FenceInst>(instruction)) {
    builder.ir.Insert(instruction.clone());
  } else if (instruction.mayReadOrWriteMemory() || instruction.getType()->isVoidTy() ||
             (!builder.shapes.of(&instruction).lanes.isExact() && !hasVectorForm(instruction, builder))) {
    runLaneByLane(builder, instruction, mask);
  } else {
    builder.define(
        &instruction, [&](unsigned row) { return emitLead(builder, instruction, row, mask); },
        [&](Part part) { return computeVector(builder, instruction, part, mask); });
  }
}

}  // namespace weft::compiler
