#pragma once

#include "compiler/cost/tables.h"
#include "compiler/vectorize/bundle_builder.h"
#include "compiler/vectorize/mask.h"

namespace weft::compiler {

using Fallback = llvm::function_ref<Value*()>;

/// One vector of a load that has a `Table`. `otherwise` makes it where the table cannot be read whole.
Value* loadFromTable(BundleBuilder& builder, llvm::LoadInst& load, Part part, const Mask& mask, Fallback otherwise);

/// One vector of a load whose lanes lie just after the first, or else just before the last, if they do.
Value* loadFromWindows(BundleBuilder& builder, llvm::LoadInst& load, Part part, const Mask& mask, Fallback otherwise);

}  // namespace weft::compiler
