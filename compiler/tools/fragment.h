#pragma once

#include "compiler/driver/runner.h"

namespace weft::compiler {

/// One function of a piece of IR, taken for a kernel, so that passes can be run on it alone.
///
/// A parameter that has the name of an input, such as `%position.x` or `%globalId.y`, stands for that input.
class Fragment {
 public:
  /// Takes the first function if `name` is empty.
  Fragment(llvm::StringRef text, llvm::StringRef name);

  const KernelSignature& signature() const { return signature_; }

  /// What the passes need and do not give each other is taken to hold, and the flow is normalised if they need that.
  void run(ArrayRef<Pass> passes, const Variant& variant, const Target& target,
           llvm::function_ref<void(const Kernel&)> use);

 private:
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  KernelSignature signature_;
};

}  // namespace weft::compiler
