#pragma once

// What the front end refuses, so that no source can exhaust the host's memory or the compiler's stack.

#include <cstddef>

namespace weft::compiler {

/// Of the source, and of each file that it includes.
inline constexpr size_t kMaxSourceBytes = size_t{64} << 20;

inline constexpr size_t kMaxOptionBytes = size_t{1} << 20;

/// Of all the arguments of one kernel.
inline constexpr size_t kMaxArgumentBytes = size_t{16} << 20;

/// After preprocessing.
inline constexpr size_t kMaxTokens = 8'000'000;

/// The tokens that the preprocessor reads and the macros that it expands: in all, and without giving the parser a
/// token.
inline constexpr size_t kMaxPreprocessorSteps = 100'000'000;
inline constexpr size_t kMaxStepsPerToken = 4'000'000;

/// Of one statement, or one element of an initializer, after preprocessing. It bounds the depth of an expression.
inline constexpr size_t kMaxExpressionTokens = 200'000;

/// Of parentheses, square brackets or braces.
inline constexpr size_t kMaxBracketDepth = 1024;

/// The stack that the parser may use on other kinds of nesting, such as `else if` chains and macro arguments.
inline constexpr size_t kMaxParserStackBytes = size_t{32} << 20;

}  // namespace weft::compiler
