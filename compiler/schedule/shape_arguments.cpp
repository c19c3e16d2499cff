#include "compiler/schedule/shape_arguments.h"

#include "compiler/analysis/bundle.h"
#include "compiler/ir/subroutines.h"

namespace weft::compiler {

using namespace llvm;

Changed shapeArguments(Kernel& kernel, Analyses& analyses) {
  DenseMap<const llvm::Argument*, Stride> strides;
  const auto noteCalls = [&](Function& caller, const Extent& extent) {
    for (const Instruction& call : make_filter_range(instructions(caller), callsSubroutine)) {
      for (const llvm::Argument& parameter : subroutineCalledBy(&call)->args()) {
        const Stride given = analyses.shapes(caller, extent).of(call.getOperand(parameter.getArgNo())).lanes;
        Stride& known = strides.try_emplace(&parameter, given).first->second;
        known = known == given ? known : Stride::varying();
      }
    }
  };
  for (const auto& [index, region] : enumerate(kernel.regions.list)) {
    if (const Bundle bundle = Bundle::of(kernel, index); !bundle.isScalar()) {
      noteCalls(*region.function, bundle.extent());
      noteCalls(*region.function, bundle.remainder().extent());
    }
  }
  for (Function* subroutine : kernel.functions()) {
    if (!strides.contains(subroutine->getArg(0))) {
      continue;
    }
    for (llvm::Argument& parameter : subroutine->args()) {
      if (const Stride stride = strides.at(&parameter); stride.isExact()) {
        tag(parameter, kStride, *stride.amount);
      }
    }
    noteCalls(*subroutine, Extent::oneVector(kernel));
  }
  return strides.empty() ? Changed::Nothing : Changed::Instructions;
}

}  // namespace weft::compiler
