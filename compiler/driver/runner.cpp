#include "compiler/driver/runner.h"

#include "compiler/driver/verifier.h"
#include "compiler/ir/normalise_flow.h"

namespace weft::compiler {

void Runner::run(const Pass& pass) {
  if (!pass.when(kernel_) || (pass.need == Pass::Optional && !kernel_.may(pass.name))) {
    return;
  }
  std::optional<Verifier> verifier;
  if (kernel_.variant.options.verifies) {
    verifier.emplace(kernel_, pass, held_);
  }
  const Changed changed = pass.run(kernel_, analyses_);
  analyses_.drop(changed);
  held_ &= ~pass.ends;
  if (changed == Changed::ControlFlow && (held_ & kNormalFlow) != 0 && kernel_.regions.list.empty()) {
    normaliseFlow(kernel_, *kernel_.body);
  }
  held_ |= pass.gives;
  // Before the verifier, so that a dump ends with the code that it complains of.
  if (observer_) {
    observer_(pass.name, kernel_);
  }
  if (verifier) {
    verifier->checkAfter(changed, held_);
  }
}

void Runner::run(const Stage& stage) {
  for (const Pass& pass : stage.passes) {
    run(pass);
  }
  if (observer_) {
    observer_(stage.name, kernel_);
  }
}

}  // namespace weft::compiler
