#pragma once

#include "compiler/debug/checked_accesses.h"
#include "compiler/debug/checked_objects.h"

namespace weft::compiler {

/// A value that must be set where `instruction` uses it.
struct UnsetUse {
  Instruction* instruction;
  Value* origin;
  uint32_t flags;  ///< Of a `CheckedSite`: whether it is written, branched on, or else an address.
};

struct UnsetFlow {
  Value* origins = nullptr;  ///< The private array that accesses with `hasOrigins` pass to the checker.
  SmallVector<UnsetUse> uses;
};

/// Reading unset local memory is harmless until the value matters. So each component of a value that may be unset gets
/// an `UnsetOrigin` beside it, which follows it through arithmetic, private memory and branches. The checker follows it
/// through local memory. No block is added.
///
///   x = tile[i]; y = x + z    =>    x = tile[i]; x' = origins[0]; y = x + z; y' = max(x', z')
UnsetFlow followUnset(Function& function, Instruction* prologue, const CheckedObjects& objects,
                      llvm::MutableArrayRef<CheckedAccess> accesses);

}  // namespace weft::compiler
