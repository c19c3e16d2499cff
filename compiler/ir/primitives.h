#pragma once

#include <optional>

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// The operations that built-ins are written on, as builtins/primitives.h declares them.
enum class Primitive {
  GlobalId,
  LocalId,
  GroupId,
  GlobalSize,
  GlobalOffset,
  LocalSize,
  EnqueuedLocalSize,
  GroupCount,
  Dimensions,
  HasFma,
  IsLocal,
  IsPrivate,
  Failures,  ///< The launch's `FailureSink`.
  GroupScratch,
  MaxSubGroupSize,
  LaneBallot,   ///< `SubGroupBallot` where a sub-group is lanes of one vector, so that no one has to wait.
  LaneShuffle,  ///< The same of `SubGroupShuffle`.
  Converge,     ///< Does nothing, but lanes that come this way must come together.
  Barrier,
  SchedulingBarrier,  ///< Weft's own, which orders nothing for the kernel. Only some work-items may reach it.
  SubGroupBarrier,
  SubGroupBallot,
  SubGroupShuffle,
};

std::optional<Primitive> primitiveOf(const Value* value);

SmallVector<llvm::CallInst*> callsTo(Function& function, Primitive primitive);

/// Whether `function` waits at `primitive`, or has a use for its answer.
bool uses(Function& function, Primitive primitive);

/// Turns every call of `from` into one of `to`.
void renamePrimitive(llvm::Module& module, Primitive from, Primitive to);

/// Inserts `SchedulingBarrier` or `SubGroupBarrier`.
void insertBarrier(Builder& builder, Primitive kind = Primitive::SchedulingBarrier);

Value* insertFailureSink(Builder& builder);

/// LLVM copies no block with a `Converge` in it, and so cannot lead lanes through it apart.
void insertConverge(Builder& builder);

/// Whether it matters which lanes run `instruction` together.
bool needsConvergence(const Instruction& instruction);

/// Whether `instruction` is one of the kernel's own barriers for its whole group.
inline bool isGroupBarrier(const Instruction& instruction) { return primitiveOf(&instruction) == Primitive::Barrier; }

/// Whether work-items wait for each other at `instruction`, or anywhere in a loop or function.
bool isCollective(const Instruction& instruction);
bool hasCollective(const Loop& loop);
bool hasCollective(const Function& function);

/// Whether some work-items may wait at `instruction` while others go on. All come to a barrier of the group, but for
/// those that are about to return.
inline bool holdsSomeBack(const Instruction& instruction) {
  return isCollective(instruction) && !isGroupBarrier(instruction);
}

}  // namespace weft::compiler
