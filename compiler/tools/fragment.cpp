#include "compiler/tools/fragment.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/error.h"
#include "compiler/ir/normalise_flow.h"
#include "compiler/ir/retarget.h"
#include "compiler/ir/simplifier.h"
#include "compiler/jit/machine.h"
#include "compiler/lower/bind_inputs.h"
#include "compiler/lower/extract_kernel.h"
#include "compiler/lower/keep_sub_groups_in_step.h"

namespace weft::compiler {

using namespace llvm;

namespace {

Argument::Kind kindOf(const Type* type) {
  const unsigned space = type->isPointerTy() ? type->getPointerAddressSpace() : kPrivate;
  return space == kGlobal     ? Argument::Kind::GlobalPointer
         : space == kConstant ? Argument::Kind::ConstantPointer
         : space == kLocal    ? Argument::Kind::LocalPointer
                              : Argument::Kind::Value;
}

/// As `bindInputs` does, but with the code moved and not inlined, so that nothing is folded or renamed.
void adoptAsBody(Kernel& kernel) {
  Function* original = kernel.body;
  declareBody(kernel);
  kernel.body->splice(kernel.body->end(), original);
  for (llvm::Argument& parameter : original->args()) {
    const auto* named =
        find_if(kernel.body->args(), [&](const llvm::Argument& each) { return each.getName() == parameter.getName(); });
    if (named == kernel.body->arg_end() || named->getType() != parameter.getType()) {
      throw Error(Error::Cause::Program,
                  "the parameter " + parameter.getName().str() + " has no name, or not its input's type");
    }
    parameter.replaceAllUsesWith(kernel.body->getArg(named->getArgNo()));
  }
  original->eraseFromParent();
}

}  // namespace

Fragment::Fragment(StringRef text, StringRef name) {
  SMDiagnostic diagnostic;
  module_ = parseAssemblyString(text, diagnostic, context_);
  if (!module_) {
    throw Error(Error::Cause::Program,
                "line " + std::to_string(diagnostic.getLineNo()) + ": " + diagnostic.getMessage().str());
  }
  for (Function& function : module_->getFunctionDefs()) {
    if (!signature_.name.empty() || !(name.empty() || function.getName() == name)) {
      function.setLinkage(GlobalValue::InternalLinkage);
      continue;
    }
    signature_.name = function.getName();
    for (const llvm::Argument& parameter : function.args()) {
      signature_.arguments.push_back({.kind = kindOf(parameter.getType()), .name = parameter.getName().str()});
    }
  }
  if (signature_.name.empty()) {
    throw Error(Error::Cause::Program, "there is no function " + name.str());
  }
  for (GlobalVariable& variable : module_->globals()) {
    variable.setLinkage(GlobalValue::InternalLinkage);
  }
  eraseUnreachable(*module_);
}

void Fragment::run(ArrayRef<Pass> passes, const Variant& variant, const Target& target,
                   function_ref<void(const Kernel&)> use) {
  Properties held = kMayFold;
  Properties given = 0;
  for (const Pass& pass : passes) {
    held |= pass.needs & ~given;
    given |= pass.gives;
  }
  Machine machine(target, variant.effort);
  Simplifier simplifier(machine.generator());
  Kernel kernel{signature_, variant, target, *module_, simplifier, module_->getFunction(signature_.name)};
  kernel.schedule.scalarizes = true;
  noticeSubGroups(kernel);
  if (none_of(passes, [](const Pass& each) { return each.name == "retarget" || each.name == "link-builtins"; })) {
    retarget(*module_, target, machine.dataLayout());
  }
  if ((held & kBound) != 0) {
    adoptAsBody(kernel);
  }
  if ((held & kNormalFlow) != 0) {
    normaliseFlow(kernel, *kernel.body);
  }
  Runner runner(kernel, nullptr, held);
  for (const Pass& pass : passes) {
    runner.run(pass);
  }
  use(kernel);
}

}  // namespace weft::compiler
