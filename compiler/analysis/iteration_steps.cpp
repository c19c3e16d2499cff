#include "compiler/analysis/iteration_steps.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

Step IterationSteps::of(const Value* value) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !loop_.contains(instruction)) {
    return Step::uniform();
  }
  if (const auto [known, isNew] = steps_.try_emplace(value, Step::uniform()); !isNew) {
    return known->second;
  }
  const auto* phi = dyn_cast<PHINode>(value);
  const Step step = phi ? ofPhi(*phi) : stepOfResult(*instruction, [&](const Value* each) { return of(each); });
  return steps_[value] = step;
}

Step IterationSteps::ofPhi(const PHINode& phi) {
  if (phi.getParent() != loop_.getHeader()) {
    return of(phi.getIncomingValue(0));
  }
  const Value* next = phi.getIncomingValueForBlock(loop_.getLoopLatch());
  int64_t offset = 0;
  const APInt* increment = nullptr;
  if (match(next, m_Add(m_Specific(&phi), m_APInt(increment)))) {
    return Step::exact(increment->getSExtValue());
  }
  if (phi.getType()->isPointerTy() && GetPointerBaseWithConstantOffset(next, offset, phi.getDataLayout()) == &phi) {
    return Step::exact(offset);
  }
  return Step::varying();
}

}  // namespace weft::compiler
