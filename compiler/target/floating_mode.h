#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

/// The register that controls floating-point arithmetic, as an integer.
struct FloatingMode {
  uint64_t flushingBits;  ///< With these set, denormal operands and results are zeros.
  llvm::Value* (*read)(llvm::IRBuilder<>& builder);
  void (*write)(llvm::IRBuilder<>& builder, llvm::Value* mode);
};

const FloatingMode& floatingModeOf(const llvm::Triple& triple);

}  // namespace weft::compiler
