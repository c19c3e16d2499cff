#include "compiler/analysis/drift.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/inputs.h"

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

Step Drift::of(const Value* value) {
  if (const auto* input = dyn_cast<llvm::Argument>(value); input && !loop_) {
    return ofInput(*input);
  }
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || (loop_ && !loop_->contains(instruction))) {
    return Step::uniform();
  }
  if (const auto [known, isNew] = steps_.try_emplace(value, Step::uniform()); !isNew) {
    return known->second;
  }
  const auto* phi = dyn_cast<PHINode>(value);
  const Step step = phi ? ofPhi(*phi) : stepOfResult(*instruction, [&](const Value* each) { return of(each); });
  return steps_[value] = step;
}

Step Drift::ofInput(const llvm::Argument& input) const {
  const unsigned number = input.getArgNo();
  return Step::exact(number == indexOf(Input::GlobalId) ? groupWidth_ : number == indexOf(Input::GroupId) ? 1 : 0);
}

Step Drift::ofPhi(const PHINode& phi) {
  if (!loop_ || phi.getParent() != loop_->getHeader()) {
    const auto steps = map_to_vector(phi.incoming_values(), [&](const Value* each) { return of(each); });
    const auto* moving = find_if(steps, [](const Step& step) { return step.stride != 0; });
    return moving == steps.end() ? steps.front() : *moving;
  }
  const Value* next = phi.getIncomingValueForBlock(loop_->getLoopLatch());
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
