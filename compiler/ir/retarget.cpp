#include "compiler/ir/retarget.h"

#include "compiler/ir/denormals.h"

namespace weft::compiler {

using namespace llvm;

void setTarget(Function& function, const Target& target) {
  function.addFnAttr("target-cpu", target.baseCpu);
  function.addFnAttr("tune-cpu", target.tuneCpu);
  function.addFnAttr("target-features", target.features);
  function.addFnAttr("prefer-vector-width", std::to_string(target.vectorBits));
  function.addFnAttr("min-legal-vector-width", std::to_string(target.vectorBits));
  function.addFnAttr("no-builtins");  // A kernel's own `memcmp` or `sin` is not C's.
  function.setDoesNotThrow();
  if (flushesDenormals(*function.getParent())) {
    assumeFlushing(function);
  }
}

void retarget(Module& module, const Target& target, const DataLayout& layout) {
  module.setTargetTriple(Triple(target.triple));
  module.setDataLayout(layout);
  for (Function& function : module) {
    if (function.isIntrinsic()) {
      continue;
    }
    function.setCallingConv(CallingConv::C);
    function.removeFnAttr(Attribute::OptimizeNone);
    function.removeFnAttr("frame-pointer");
    setTarget(function, target);
    if (function.isDeclaration()) {
      function.setVisibility(GlobalValue::DefaultVisibility);
      function.setDSOLocal(false);
    }
    for (llvm::Argument& parameter : function.args()) {
      parameter.removeAttr(Attribute::NoAlias);
    }
    for (CallInst* call : collect<CallInst>(function)) {
      call->setCallingConv(CallingConv::C);
    }
  }
}

}  // namespace weft::compiler
