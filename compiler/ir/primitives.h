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
  HasScaling,
  HasFma,
  IsLocal,
  IsPrivate,
  Host,  ///< The launch's `LaunchHost`.
  GroupScratch,
  MaxSubGroupSize,
  LaneBallot,    ///< `SubGroupBallot` where a sub-group is lanes of one vector, so that no one has to wait.
  LaneShuffle,   ///< The same of `SubGroupShuffle`.
  Converge,      ///< Does nothing, but lanes that come this way must come together.
  LanesAgree,    ///< (key, urgency, share): whether a lane is to go on now. Some lane always is.
  SumDistances,  ///< Between the eight bytes of two words.
  DotShorts,     ///< The sum of the products of the two signed halves of two words.
  Barrier,
  SchedulingBarrier,  ///< Weft's own, which orders nothing for the kernel. Only some work-items may reach it.
  SubGroupBarrier,
  SubGroupBallot,
  SubGroupShuffle,
};

std::optional<Primitive> primitiveOf(const Value* value);

SmallVector<llvm::CallInst*> callsTo(Function& function, Primitive primitive);

/// Whether anything in `module` waits at `primitive`, or has a use for its answer.
bool uses(const llvm::Module& module, Primitive primitive);

/// Turns every call of `from` into one of `to`.
void renamePrimitive(llvm::Module& module, Primitive from, Primitive to);

/// Inserts `SchedulingBarrier` or `SubGroupBarrier`.
void insertBarrier(Builder& builder, Primitive kind = Primitive::SchedulingBarrier);

Value* insertLaunchHost(Builder& builder);

/// LLVM copies no block with a `Converge` in it, and so cannot lead lanes through it apart.
void insertConverge(Builder& builder);

Value* insertLanesAgree(Builder& builder, Value* key, Value* urgency, unsigned share);

/// Inserts `SumDistances` or `DotShorts`, of two words or of two vectors of them.
Value* insertWordOperation(Builder& builder, Primitive kind, Value* left, Value* right);

inline bool isWordOperation(const Value* value) {
  return primitiveOf(value) == Primitive::SumDistances || primitiveOf(value) == Primitive::DotShorts;
}

/// Whether it matters which lanes run `instruction` together.
bool needsConvergence(const Instruction& instruction);

/// Whether `instruction` is one of the kernel's own barriers for its whole group.
inline bool isGroupBarrier(const Instruction& instruction) { return primitiveOf(&instruction) == Primitive::Barrier; }

inline bool hasGroupBarrier(const BasicBlock* block) { return llvm::any_of(*block, isGroupBarrier); }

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
