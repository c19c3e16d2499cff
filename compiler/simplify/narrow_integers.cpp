#include "compiler/simplify/narrow_integers.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include "compiler/analysis/loop_facts.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr unsigned kNarrowBits = 32;

bool isWide(const Value* value) { return value->getType()->isIntegerTy(64); }

/// The high half of `phis` is about to change. What did not overflow with the old one may do so with the new.
void forgetOverflowFacts(ArrayRef<PHINode*> phis, DemandedBits& demanded) {
  SetVector<Instruction*> changed(phis.begin(), phis.end());
  for (auto* value : growing(changed)) {
    for (User* user : value->users()) {
      auto* instruction = cast<Instruction>(user);
      instruction->dropPoisonGeneratingAnnotations();
      if (instruction->getType()->isIntOrIntVectorTy() && !demanded.getDemandedBits(instruction).isAllOnes()) {
        changed.insert(instruction);
      }
    }
  }
}

void narrow(PHINode* phi) {
  Builder builder(phi);
  PHINode* narrow = builder.CreatePHI(builder.getIntNTy(kNarrowBits), phi->getNumIncomingValues(), phi->getName());
  DenseMap<BasicBlock*, Value*> incoming;
  for (BasicBlock* predecessor : phi->blocks()) {
    builder.SetInsertPoint(predecessor->getTerminator());
    Value*& value = incoming[predecessor];
    value = value ? value : builder.CreateTrunc(phi->getIncomingValueForBlock(predecessor), narrow->getType());
    narrow->addIncoming(value, predecessor);
  }
  builder.SetInsertPoint(phi->getParent()->getFirstInsertionPt());
  replaceAndErase(phi, builder.CreateZExt(narrow, phi->getType()));
}

Value* sourceOfWidened(Value* value) {
  const bool isWidened = isa<SExtInst, ZExtInst>(value) && cast<CastInst>(value)->getSrcTy()->isIntegerTy(kNarrowBits);
  return isWidened ? cast<CastInst>(value)->getOperand(0) : nullptr;
}

/// The phis beside `wide` that always hold its low half.
SmallVector<PHINode*> findNarrowTwins(PHINode& wide, ScalarEvolution& evolution) {
  const SCEV* low =
      evolution.getTruncateExpr(evolution.getSCEV(&wide), Type::getIntNTy(wide.getContext(), kNarrowBits));
  return filter_to_vector(make_pointer_range(wide.getParent()->phis()), [&](PHINode* other) {
    return other->getType() == low->getType() && evolution.getSCEV(other) == low;
  });
}

/// Whether the low halves of the operands compare as the whole ones do.
bool fitsNarrow(ICmpInst& comparison, ScalarEvolution& evolution) {
  const auto fitsSigned = [&](Value* value) {
    return evolution.getSignedRange(evolution.getSCEV(value)).getMinSignedBits() <= kNarrowBits;
  };
  const auto fitsUnsigned = [&](Value* value) {
    return evolution.getUnsignedRange(evolution.getSCEV(value)).getActiveBits() <= kNarrowBits;
  };
  return all_of(comparison.operands(), fitsSigned) ||
         (!comparison.isSigned() && all_of(comparison.operands(), fitsUnsigned));
}

void compareNarrow(ICmpInst* comparison) {
  Builder builder(comparison);
  const auto narrowed = map_to_vector(comparison->operand_values(), [&](Value* value) {
    Value* half = sourceOfWidened(value);
    return half ? half : builder.CreateTrunc(value, builder.getIntNTy(kNarrowBits));
  });
  replaceAndErase(comparison, builder.CreateICmp(comparison->getPredicate(), narrowed[0], narrowed[1]));
}

}  // namespace

void narrowPhis(Function& function) {
  SmallVector<PHINode*> phis = filter_to_vector(collect<PHINode>(function), isWide);
  if (phis.empty()) {
    return;
  }
  DominatorTree dominators(function);
  AssumptionCache assumptions(function);
  DemandedBits demanded(function, assumptions, dominators);
  erase_if(phis, [&](PHINode* phi) { return !demanded.getDemandedBits(phi).isIntN(kNarrowBits); });
  forgetOverflowFacts(phis, demanded);
  for_each(phis, narrow);
}

void narrowInductions(Function& function) {
  if (none_of(collect<PHINode>(function), isWide)) {
    return;
  }
  LoopFacts facts(function);
  const auto startsAnywhere = [&](Value* value) {
    const auto* counter = dyn_cast<SCEVAddRecExpr>(facts.evolution.getSCEV(value));
    return counter && !isa<SCEVConstant>(counter->getStart());
  };
  const auto comparisons = filter_to_vector(collect<ICmpInst>(function), [&](ICmpInst* comparison) {
    return isWide(comparison->getOperand(0)) && any_of(comparison->operands(), startsAnywhere) &&
           fitsNarrow(*comparison, facts.evolution);
  });
  // It is the twin that goes, since it may overflow where the wide induction variable does not.
  MapVector<PHINode*, PHINode*> wideOfTwin;
  for (ICmpInst* comparison : comparisons) {
    for (Value* operand : make_filter_range(comparison->operand_values(), IsaPred<PHINode>)) {
      for (PHINode* twin : findNarrowTwins(*cast<PHINode>(operand), facts.evolution)) {
        wideOfTwin[twin] = cast<PHINode>(operand);
      }
    }
  }
  for_each(comparisons, compareNarrow);
  for (const auto& [twin, wide] : wideOfTwin) {
    Builder builder(twin->getParent(), twin->getParent()->getFirstInsertionPt());
    replaceAndErase(twin, builder.CreateTrunc(wide, twin->getType()));
  }
}

void narrowComparisons(Function& function) {
  const auto comparisons = filter_to_vector(collect<ICmpInst>(function), [](ICmpInst* comparison) {
    return isWide(comparison->getOperand(0)) && any_of(comparison->operand_values(), sourceOfWidened);
  });
  if (comparisons.empty()) {
    return;
  }
  LoopFacts facts(function);
  const auto narrowable = filter_to_vector(comparisons, [&](ICmpInst* comparison) {
    // A loop's length is told from its induction variable as it is.
    const Loop* loop = facts.loops.getLoopFor(comparison->getParent());
    const bool endsLoop = loop && loop->isLoopExiting(comparison->getParent()) &&
                          comparison->getParent()->getTerminator()->getOperand(0) == comparison;
    return !endsLoop && fitsNarrow(*comparison, facts.evolution);
  });
  for_each(narrowable, compareNarrow);
}

}  // namespace weft::compiler
