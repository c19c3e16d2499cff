#pragma once

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>

namespace weft::compiler {

/// The integer that a cast, or `convert_` without `_sat`, makes of `value` at run time.
llvm::APSInt foldConversion(const llvm::APFloat& value, unsigned bits, bool isUnsigned);

}  // namespace weft::compiler
