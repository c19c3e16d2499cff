#pragma once

#include "compiler/analysis/flow.h"

namespace weft::compiler {

/// Null if there is none. Ordered loads, fences and barriers count as writes to LLVM, but not here.
const Value* addressReadBy(const Instruction& instruction);
const Value* addressWrittenBy(const Instruction& instruction);

/// Whether other work-items can write at `address`, which may be null.
bool isShared(const Value* address);

/// Whether `instruction` may show a work-item what another has done since their last barrier: it is an atomic or
/// volatile read of shared memory, or a fence.
bool isPoll(const Instruction& instruction);

/// Whether `instruction` is a poll that has not been proved harmless.
bool mayBeAwaited(const Instruction& instruction);

/// The polls that a work-item may repeat until another has done something, as it does at a lock. Run side by side,
/// the one that holds the lock would wait for those that want it.
SmallVector<Instruction*> findAwaitedPolls(const Flow& flow);

inline bool waitsForOthers(const Flow& flow) { return !findAwaitedPolls(flow).empty(); }

}  // namespace weft::compiler
