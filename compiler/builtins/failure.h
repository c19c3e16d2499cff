#pragma once

// A work-item that cannot go on says why and returns, and its launch ends with an error.

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

/// DPC++'s `assert`. It takes the expression, the file, the line, the function, and the global and local ids.
inline constexpr llvm::StringLiteral kAssertionName = "__devicelib_assert_fail";
inline constexpr size_t kAssertionArguments = 10;

/// Calls the built-in that fails for `reason`.
void insertFailure(llvm::IRBuilder<>& builder, llvm::StringRef reason);

}  // namespace weft::compiler
