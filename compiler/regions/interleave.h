#pragma once

#include "compiler/regions/private_family.h"

namespace weft::compiler {

// An interleaved family has the work-items' copies side by side, a few bytes of each in turn: a granule. Its pointers
// become made-up addresses, which are the same for all work-items and tell only an offset.

/// The granule that suits the family's most frequent accesses, with its copies and fills expanded to loops; or 0 if it
/// cannot be interleaved. `frequencies` are those of blocks.
uint64_t prepareToInterleave(const PrivateFamily& family, const DenseMap<const BasicBlock*, double>& frequencies);

/// The made-up address of what lies at `offset` in the arena's layout.
Value* madeUpAddress(Type* pointerType, uint64_t offset);

/// Points an access at `own + offset * count`, a granule at a time. `own` is the work-item's first in the arena.
void interleaveAccess(Instruction* access, Value* own, Value* count, uint64_t granule);

}  // namespace weft::compiler
