#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Clang puts a kernel's body in a second function with this prefix.
inline constexpr llvm::StringLiteral kKernelBodyPrefix = "__clang_ocl_kern_imp_";

/// What a function needs, with all that it calls.
struct Reach {
  llvm::SmallPtrSet<const llvm::GlobalVariable*, 4> localVariables;
  uint64_t privateBytes = 0;  ///< Along the deepest chain of calls.
  bool prints = false;
};

/// Follows calls from the kernels down. What no kernel reaches is never looked at.
class CallGraph {
 public:
  /// Throws an `Error` that names the functions, if `function` reaches a recursive one or one with no definition.
  Reach reach(const llvm::Function& function);

 private:
  Reach explore(const llvm::Function& function);
  void checkDefined(const llvm::Function& function) const;
  void checkNotRecursive(const llvm::Function& function) const;

  llvm::DenseMap<const llvm::Function*, Reach> known_;
  std::vector<const llvm::Function*> callers_;
};

}  // namespace weft::compiler
