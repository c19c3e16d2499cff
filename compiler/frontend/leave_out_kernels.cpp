#include "compiler/frontend/leave_out_kernels.h"

#include <llvm/ADT/MapVector.h>

#include "compiler/error.h"
#include "compiler/ir/basics.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr StringLiteral kUnsupported = "weft-unsupported";

bool isKernel(const Function& function) { return function.getCallingConv() == CallingConv::SPIR_KERNEL; }

/// The functions that are unsupported or call one that is, each with its error.
MapVector<Function*, StringRef> findAffected(Module& module) {
  MapVector<Function*, StringRef> affected;
  for (Function& function : module) {
    if (function.hasFnAttribute(kUnsupported)) {
      affected[&function] = function.getFnAttribute(kUnsupported).getValueAsString();
    }
  }
  for (size_t next = 0; next < affected.size(); ++next) {
    const auto [function, error] = affected.begin()[next];
    for (User* user : function->users()) {
      if (auto* call = dyn_cast<CallInst>(user)) {
        affected.try_emplace(call->getFunction(), error);
      }
    }
  }
  return affected;
}

}  // namespace

void markUnsupported(Function& function, StringRef error) {
  function.dropAllReferences();
  Builder(BasicBlock::Create(function.getContext(), "", &function)).CreateUnreachable();
  function.addFnAttr(kUnsupported, error);
}

std::string leaveOutKernels(Module& module) {
  std::string warnings;
  for (auto [function, error] : findAffected(module)) {
    if (!isKernel(*function)) {
      continue;
    }
    error.consume_front("error: ");
    warnings += ("warning: the kernel '" + function->getName() + "' is left out: " + error).str();
    function->setCallingConv(CallingConv::SPIR_FUNC);
    if (none_of(module, isKernel)) {
      throw Error(Error::Cause::Program, warnings + "error: every kernel uses something that Weft lacks\n");
    }
  }
  return warnings;
}

}  // namespace weft::compiler
