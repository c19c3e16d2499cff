#pragma once

#include <llvm/IR/Constants.h>

namespace weft::compiler::spirv {

struct ConversionMode {
  bool isFromUnsigned;
  bool isToUnsigned;
  bool saturates;
  std::optional<uint64_t> rounding;  ///< A `spv::FPRoundingMode`.
};

/// What `convert_` would make of a number or a vector of them at run time. Null if `value` holds an address.
llvm::Constant* foldConversion(llvm::Constant* value, llvm::Type* type, const ConversionMode& mode);

}  // namespace weft::compiler::spirv
