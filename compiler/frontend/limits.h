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

/// Of an argument of a macro. Pasting and quoting can double a token at each step.
inline constexpr size_t kMaxTokenBytes = size_t{256} << 10;

/// Of the source, what it includes and what each macro expands to, all together.
inline constexpr size_t kMaxExpandedBytes = size_t{1} << 30;

/// The classes, functions and variables that templates make.
inline constexpr size_t kMaxInstantiations = 100'000;

/// Of all constants and program-scope variables that do not start as zero.
inline constexpr size_t kMaxInitializedBytes = size_t{256} << 20;

/// Later ones are left out of the log.
inline constexpr size_t kMaxWarnings = 1000;

/// Of one statement, or one element of an initializer, after preprocessing. It bounds the depth of an expression.
inline constexpr size_t kMaxExpressionTokens = 200'000;

/// The `?:`, `&&` and `||` in one. Clang's time grows with the square of how deeply they are nested.
inline constexpr size_t kMaxExpressionBranches = 4'096;
/// Of parentheses, square brackets or braces.
inline constexpr size_t kMaxBracketDepth = 1024;

/// The stack that the parser may use on other kinds of nesting, such as `else if` chains and macro arguments.
inline constexpr size_t kMaxParserStackBytes = size_t{32} << 20;

/// Of functions that may call each other through pointers. Seven that each may call all the others stay within it.
inline constexpr size_t kMaxCopiesForPointers = 512;

}  // namespace weft::compiler
