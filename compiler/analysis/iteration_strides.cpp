#include "compiler/analysis/iteration_strides.h"

#include "compiler/analysis/induction.h"
#include "compiler/ir/inputs.h"

namespace weft::compiler {

using namespace llvm;

Stride IterationStrides::of(const Value* value) {
  if (const auto* input = dyn_cast<llvm::Argument>(value); input && !loop_) {
    return ofInput(*input);
  }
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || (loop_ && !loop_->contains(instruction))) {
    return Stride::uniform();
  }
  if (const auto [known, isNew] = strides_.try_emplace(value, Stride::uniform()); !isNew) {
    return known->second;
  }
  const auto* phi = dyn_cast<PHINode>(value);
  const Stride stride = phi ? ofPhi(*phi) : strideOfResult(*instruction, [&](const Value* each) { return of(each); });
  return strides_[value] = stride;
}

Stride IterationStrides::ofInput(const llvm::Argument& input) const {
  const unsigned number = input.getArgNo();
  return Stride::exact(number == indexOf(Input::GlobalId) ? groupWidth_ : number == indexOf(Input::GroupId) ? 1 : 0);
}

Stride IterationStrides::ofPhi(const PHINode& phi) {
  if (!loop_ || phi.getParent() != loop_->getHeader()) {
    const auto strides = map_to_vector(phi.incoming_values(), [&](const Value* each) { return of(each); });
    const auto* moving = find_if(strides, [](const Stride& stride) { return stride.amount != 0; });
    return moving == strides.end() ? strides.front() : *moving;
  }
  const std::optional<Induction> induction = Induction::of(phi, *loop_);
  const std::optional<int64_t> step = induction ? induction->constantStep() : std::nullopt;
  return step ? Stride::exact(*step) : Stride::varying();
}

}  // namespace weft::compiler
