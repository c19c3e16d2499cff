#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace weft::compiler {

/// The name under which kernels call `hostPrintf`.
inline constexpr llvm::StringLiteral kHostPrintfName = "__weft_printf";
/// The same for the function that formats a text in this way and tells it to a `LaunchHost`.
inline constexpr llvm::StringLiteral kHostFailureName = "__weft_fail";
/// And for the one that passes on a `Request`.
inline constexpr llvm::StringLiteral kHostRequestName = "__weft_request";

/// Stands for the number of components of an argument that is one pointer.
inline constexpr uint64_t kPrintedPointer = 0;

/// Each argument of `printf` is a word with its number of components, then a word for each: an integer with zeros
/// above it, an address, or a double.
int32_t hostPrintf(const char* format, const uint64_t* words, uint64_t wordCount);

/// The text that `hostPrintf` prints, unless the format is not valid or does not fit the arguments.
std::optional<std::string> formatPrintf(std::string_view format, std::span<const uint64_t> words);

}  // namespace weft::compiler
