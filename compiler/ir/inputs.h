#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// What a kernel's body and its regions are given, besides the kernel's own parameters. Each is an argument of the
/// function, so analyses see it as a plain value. Those that count three have one argument for each axis.
enum class Input : unsigned {
  // These differ between work-items.
  Position = 0,  ///< Within the tile, which is the local id unless groups are merged.
  GlobalId = Position + 3,
  Item = GlobalId + 3,  ///< Its index in arrays that last for the tile.
  Slot,                 ///< Its index in arrays that last for one bundle.

  GroupId,
  TileSize = GroupId + 3,
  LocalSize = TileSize + 3,  ///< As enqueued.
  GlobalSize = LocalSize + 3,
  GlobalOffset = GlobalSize + 3,
  GroupCount = GlobalOffset + 3,
  Dimensions = GroupCount + 3,
  LocalArena,
  LocalScratchOffset,
  LocalArenaBytes,
  ContextArena,
  ItemCount,  ///< Above every `Item`.
  SlotArena,
  SlotCount,  ///< Above every `Slot`.
  PrivateBegin,
  PrivateEnd,
  Host,
  Checks,
  OwnTotals,

  Parameters,  ///< The kernel's own follow.
};

constexpr unsigned indexOf(Input input, unsigned axis = 0) { return static_cast<unsigned>(input) + axis; }

inline llvm::Argument* inputOf(const Function& function, Input input, unsigned axis = 0) {
  return function.getArg(indexOf(input, axis));
}

/// Whether `value` is `input` along any of the three axes.
inline bool isAxisOf(const Value* value, Input input) {
  const auto* argument = llvm::dyn_cast<llvm::Argument>(value);
  return argument && argument->getArgNo() - indexOf(input) < 3;
}

inline bool usesIdAlong(const Function& function, unsigned axis) {
  return !inputOf(function, Input::Position, axis)->use_empty() ||
         !inputOf(function, Input::GlobalId, axis)->use_empty();
}

}  // namespace weft::compiler
