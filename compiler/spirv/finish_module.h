#pragma once

// What SPIR-V can say and LLVM cannot. Each is marked while the module is read, and settled once all of it has been.

#include "compiler/ir/basics.h"

namespace weft::compiler::spirv {

/// `again` imports a name that `first` has already.
void markAsSameAs(llvm::GlobalObject& again, llvm::GlobalValue& first);

/// `parameter` points to other than private memory, and the function is to work on a copy of its own.
void markAsCopied(llvm::Argument& parameter, llvm::Type* type, llvm::Align alignment);

void finishModule(llvm::Module& module);

}  // namespace weft::compiler::spirv
