#include "compiler/driver/pipeline.h"

#include "compiler/analysis/running_time.h"
#include "compiler/driver/verifier.h"
#include "compiler/error.h"
#include "compiler/ir/simplifier.h"
#include "compiler/jit/code_image.h"
#include "compiler/jit/machine.h"
#include "compiler/lower/extract_kernel.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Calls `use` with the kernel alone in a module, and with the machine that it is for.
template <typename Use>
auto withKernel(const Program& program, const KernelSignature& signature, const Variant& variant, const Target& target,
                bool keepsNames, Use use) {
  LLVMContext context;
  context.setDiscardValueNames(!keepsNames);
  Machine machine(target, variant.effort);
  const std::unique_ptr<Module> module = extractKernel(program, signature.name, context);
  Simplifier simplifier(machine.generator());
  Kernel kernel{signature, variant, target, *module, simplifier, module->getFunction(signature.name)};
  return use(kernel, machine);
}

Variant forFibers(Variant variant) {
  variant.form = Variant::Form::Item;
  variant.takesTurns = true;
  return variant;
}

}  // namespace

std::string runPipeline(const Program& program, const KernelSignature& signature, const Variant& variant,
                        const Target& target, const Observer& observer, const ObjectCache& cache) {
  return withKernel(program, signature, variant, target, observer != nullptr, [&](Kernel& kernel, Machine& machine) {
    Runner runner(kernel, observer);
    for (const Stage& stage : allStages()) {
      runner.run(stage);
      if ((kernel.yields || kernel.needs.takesTurns) && kernel.isTileForm()) {
        return runPipeline(program, signature, forFibers(variant), target, observer, cache);
      }
    }
    if (const std::string complaints = findInvalidIr(kernel.module); !complaints.empty()) {
      throw Error(Error::Cause::Internal, "Weft made invalid code of the kernel " + signature.name +
                                              "; please report this with its source:\n" + complaints);
    }
    const auto emit = [&] { return machine.emitObject(kernel.module); };
    return CodeImage{kernel.needs, cache ? cache(machine.keyOf(kernel.module), emit) : emit()}.pack();
  });
}

Work estimateWork(const Program& program, const KernelSignature& signature, const Variant& variant,
                  const Target& target) {
  return withKernel(program, signature, variant, target, false, [](Kernel& kernel, Machine&) {
    Runner(kernel, nullptr).run(allStages().front());
    kernel.simplifier.promoteVariables(*kernel.body);
    return countWork(*kernel.body);
  });
}

}  // namespace weft::compiler
