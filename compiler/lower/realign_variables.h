#pragma once

// Arenas, and the stacks that executors reckon with, are aligned to `kMaxAlignment`. A variable that asks for more gets
// spare bytes, and starts at the first place among them that suits it.

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// The spare bytes that a variable with this alignment needs.
uint64_t realignmentBytes(llvm::Align alignment);

/// Where the variable starts, given where its bytes do.
Value* realign(Builder& builder, Value* storage, llvm::Align alignment);

/// Does so for each private variable whose address can be seen. Leaves none aligned beyond `kMaxAlignment`.
void realignPrivateVariables(Function& function);

/// Clang takes a pointer parameter to be aligned as the type that it points to, which an argument may not be.
void limitParameterAlignment(Function& function);

}  // namespace weft::compiler
