#include "compiler/ir/canonicalise_nans.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/float_variables.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr StringLiteral kAnyNanPrefix = "__weft_any_nan.";

Intrinsic::ID intrinsicOf(const Value* value) {
  const auto* call = dyn_cast<IntrinsicInst>(value);
  return call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

bool isCanonicalisation(const Value* value) { return intrinsicOf(value) == Intrinsic::canonicalize; }

bool isAnyNan(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  return call && call->getCalledFunction() && call->getCalledFunction()->getName().starts_with(kAnyNanPrefix);
}

bool isFloating(const Value* value) { return value->getType()->isFPOrFPVectorTy(); }

bool isJoin(const Value* value) { return isa<PHINode, SelectInst>(value); }

/// Whether `instruction` hands on an operand's bits, but for the sign perhaps.
bool movesBits(const Instruction& instruction) {
  return isJoin(&instruction) ||
         isa<UnaryOperator, FreezeInst, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(instruction) ||
         is_contained({Intrinsic::fabs, Intrinsic::copysign, Intrinsic::arithmetic_fence}, intrinsicOf(&instruction));
}

bool isArithmetic(const Instruction& instruction) {
  return isFloating(&instruction) && !movesBits(instruction) &&
         (isa<BinaryOperator, FPExtInst, FPTruncInst>(instruction) ||
          (isa<IntrinsicInst>(instruction) && !instruction.mayReadOrWriteMemory()));
}

bool treatsNansAlike(const User* user) {
  return isArithmetic(*cast<Instruction>(user)) || isa<FCmpInst, FPToSIInst, FPToUIInst>(user) || isAnyNan(user) ||
         is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat, Intrinsic::is_fpclass}, intrinsicOf(user));
}

bool showsBits(const Use& use) {
  const auto* user = cast<Instruction>(use.getUser());
  return movesBits(*user) ? intrinsicOf(user) == Intrinsic::copysign && use.getOperandNo() == 1
                          : !treatsNansAlike(user);
}

bool isNeverNan(const Value* value, const DataLayout& layout) { return isKnownNeverNaN(value, SimplifyQuery(layout)); }

SmallVector<CallInst*> findCanonicalisations(Function& function) {
  return filter_to_vector(collect<CallInst>(function), isCanonicalisation);
}

/// Follows the bits of canonicalisations through a function. A variable is a join of all that is stored in it.
class NanFlow {
 public:
  NanFlow(Function& function, ArrayRef<CallInst*> canonicalisations) : function_(function), variables_(function) {
    canonical_.insert_range(canonicalisations);
    for (Value* value : growing(canonical_)) {
      canonical_.insert_range(joinsOf(value));
    }
    dropMixedJoins();
  }

  /// For each value that holds no NaN but the canonical one, the uses through which its bits come to be seen.
  MapVector<Instruction*, SmallVector<Use*>> findSeenUses() const {
    SmallVector<Use*> pending = findObservers();
    MapVector<Instruction*, SmallVector<Use*>> seen;
    DenseSet<const Value*> followed;
    while (!pending.empty()) {
      Use* use = pending.pop_back_val();
      Value* variable = variables_.variableOf(use->get());
      if (canonical_.contains(use->get())) {
        seen[cast<Instruction>(use->get())].push_back(use);
      } else if (Value* source = variable ? variable : use->get(); followed.insert(source).second) {
        pending.append(inputsOf(source));
      }
    }
    return seen;
  }

 private:
  SmallVector<Use*> findObservers() const {
    SmallVector<Use*> observers;
    for (Instruction& instruction : instructions(function_)) {
      for (Use& operand : instruction.operands()) {
        if (isFloating(operand) && showsBits(operand) && !variables_.variableOf(&instruction)) {
          observers.push_back(&operand);
        }
      }
    }
    return observers;
  }

  /// The uses whose bits `value`, which is a variable or an instruction, hands on.
  SmallVector<Use*> inputsOf(Value* value) const {
    if (const FloatVariables::Accesses* accesses = variables_.accessesTo(value)) {
      return map_to_vector(accesses->stores, [](StoreInst* store) { return &store->getOperandUse(0); });
    }
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || !movesBits(*instruction)) {
      return {};
    }
    return filter_to_vector(make_pointer_range(instruction->operands()),
                            [](const Use* operand) { return isFloating(*operand) && !showsBits(*operand); });
  }

  SmallVector<Value*> joinsOf(Value* value) const {
    if (const FloatVariables::Accesses* accesses = variables_.accessesTo(value)) {
      return {accesses->loads.begin(), accesses->loads.end()};
    }
    SmallVector<Value*> joins;
    for (User* user : value->users()) {
      if (Value* join = isJoin(user) ? user : variables_.variableOf(user)) {
        joins.push_back(join);
      }
    }
    return joins;
  }

  /// Leaves only the joins of canonical values and of values that are never NaN.
  void dropMixedJoins() {
    const auto bringsAnotherNan = [&](const Use* input) {
      return !canonical_.contains(input->get()) && !isNeverNan(*input, function_.getDataLayout());
    };
    SetVector<Value*> mixed;
    for (Value* value : canonical_) {
      if (any_of(inputsOf(value), bringsAnotherNan)) {
        mixed.insert(value);
      }
    }
    for (Value* value : growing(mixed)) {
      mixed.insert_range(joinsOf(value));
    }
    canonical_.remove_if([&](Value* value) { return mixed.contains(value); });
  }

  Function& function_;
  FloatVariables variables_;
  SetVector<Value*> canonical_;
};

/// A lone use may run far less often than the definition, as a store after a loop does.
BasicBlock::iterator placeFor(Instruction& value, ArrayRef<Use*> uses) {
  if (uses.size() > 1) {
    return isa<PHINode>(value) ? value.getParent()->getFirstInsertionPt() : std::next(value.getIterator());
  }
  auto* user = cast<Instruction>(uses.front()->getUser());
  const auto* phi = dyn_cast<PHINode>(user);
  return (phi ? phi->getIncomingBlock(*uses.front())->getTerminator() : user)->getIterator();
}

Value* emitIsNan(Builder& builder, Value* value) {
  Type* type = value->getType();
  if (!type->getScalarType()->isHalfTy()) {
    return builder.CreateFCmpUNO(value, value);
  }
  // Few CPUs compare halves.
  Type* bits = type->getWithNewType(builder.getInt16Ty());
  return builder.CreateICmpSGT(builder.CreateAnd(builder.CreateBitCast(value, bits), INT16_MAX),
                               builder.CreateBitCast(ConstantFP::getInfinity(type), bits));
}

}  // namespace

bool caresAboutNans(const Instruction& operation) {
  return !isa<FPMathOperator>(operation) || (!operation.hasNoNaNs() && !operation.hasAllowReassoc());
}

Value* withCanonicalNan(Builder& builder, Value* result) {
  return builder.CreateUnaryIntrinsic(Intrinsic::canonicalize, result);
}

Value* withAnyNan(Builder& builder, Value* argument) {
  if (isa<Constant>(argument)) {
    return argument;
  }
  Type* type = argument->getType();
  const std::string name = (kAnyNanPrefix + Twine(componentsOf(type)) + "x" + Twine(type->getScalarSizeInBits())).str();
  CallInst* call =
      builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type, type), argument);
  call->setDoesNotAccessMemory();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

void canonicaliseNans(Function& function) {
  for (Instruction* operation : collect<Instruction>(function)) {
    if (isArithmetic(*operation) && caresAboutNans(*operation) && !all_of(operation->users(), treatsNansAlike)) {
      Builder builder(operation->getNextNode());
      Value* canonical = withCanonicalNan(builder, operation);
      operation->replaceUsesWithIf(canonical, [](const Use& use) { return !treatsNansAlike(use.getUser()); });
    }
  }
}

void sinkCanonicalisations(Function& function) {
  if (const SmallVector<CallInst*> originals = findCanonicalisations(function); !originals.empty()) {
    for (const auto& [value, uses] : NanFlow(function, originals).findSeenUses()) {
      if (!isNeverNan(value, function.getDataLayout())) {
        Builder builder(&*placeFor(*value, uses));
        Value* canonical = withCanonicalNan(builder, value);
        for_each(uses, [&](Use* use) { use->set(canonical); });
      }
    }
    for_each(originals, [](CallInst* call) { replaceAndErase(call, call->getArgOperand(0)); });
  }
  for (CallInst* call : filter_to_vector(collect<CallInst>(function), isAnyNan)) {
    replaceAndErase(call, call->getArgOperand(0));
  }
}

void expandCanonicalisations(Function& function) {
  for (CallInst* call : findCanonicalisations(function)) {
    Builder builder(call);
    Value* value = call->getArgOperand(0);
    replaceAndErase(call,
                    builder.CreateSelect(emitIsNan(builder, value), ConstantFP::getQNaN(value->getType()), value));
  }
}

}  // namespace weft::compiler
