#include "compiler/simplify/recover_sums.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/analysis/loop_facts.h"
#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;

namespace {

class Recoverer {
 public:
  explicit Recoverer(Function& body) : body_(body) {}

  void visit(Value* index, unsigned depth = 0) {
    if (!isa<BinaryOperator, CastInst>(index) || !index->getType()->isIntegerTy() ||
        depth > tuning::kDeepestExpression || !visited_.insert(index).second) {
      return;
    }
    for (Value* operand : cast<User>(index)->operands()) {
      visit(operand, depth + 1);
    }
    auto* sum = dyn_cast<PossiblyDisjointInst>(index);
    if (sum && !sum->isDisjoint() && !possibleBits(sum->getOperand(0)).intersects(possibleBits(sum->getOperand(1)))) {
      sum->setIsDisjoint(true);
    }
  }

 private:
  APInt possibleBits(Value* value, unsigned depth = 0) {
    if (const auto* both = dyn_cast<PossiblyDisjointInst>(value); both && depth < tuning::kDeepestExpression) {
      return possibleBits(both->getOperand(0), depth + 1) | possibleBits(both->getOperand(1), depth + 1);
    }
    if (!facts_) {
      facts_.emplace(body_);
    }
    const ConstantRange range = facts_->evolution.getUnsignedRange(facts_->evolution.getSCEV(value));
    return ~(computeKnownBits(value, body_.getDataLayout()).Zero | range.toKnownBits().Zero);
  }

  Function& body_;
  std::optional<LoopFacts> facts_;
  DenseSet<const Value*> visited_;
};

}  // namespace

void recoverSums(Function& body) {
  Recoverer recoverer(body);
  for (GetElementPtrInst* address : collect<GetElementPtrInst>(body)) {
    for (Value* index : address->indices()) {
      recoverer.visit(index);
    }
  }
}

}  // namespace weft::compiler
