#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Takes the flags of the barrier that follows.
inline constexpr llvm::StringLiteral kFenceMark = "weft.check.fence";
/// Takes the `CheckedSite` flags, the image, the sampler's bits and four coordinates of the access that follows.
inline constexpr llvm::StringLiteral kImageMark = "weft.check.image";

/// The built-in library drops a barrier's flags and keeps coordinates within their image. So before it is linked, this
/// puts a call in front of each such built-in, which keeps its arguments for `insertChecks`.
void markBuiltins(llvm::Module& module);

/// Whether `instruction` is a call of the mark `name`.
bool isMark(const Instruction& instruction, llvm::StringRef name);

}  // namespace weft::compiler
