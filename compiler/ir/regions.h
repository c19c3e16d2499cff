#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// What one work-item does from the start of the kernel, or from one barrier, up to whichever barrier it comes to next.
struct Region {
  /// Takes the body's arguments, then the values of `uniforms`, then for each successor the address of a byte that it
  /// sets on going there, followed by the addresses of that successor's uniforms.
  Function* function = nullptr;
  /// The body's values that are live where it starts, and are kept once for the whole tile.
  SmallVector<Instruction*> uniforms;
  SmallVector<unsigned> successors;
  /// It starts at a barrier of the whole group, and not at one that Weft has added.
  bool opensBarrier = false;
  /// In a kernel author's words, if it runs one work-item at a time.
  const char* whyScalar = nullptr;
};

struct Regions {
  /// In flow order, so the first is where the kernel starts.
  std::vector<Region> list;
  /// Whether work-items may wait at different barriers. Each region then runs only those that wait for it.
  bool mayDiverge = false;
  /// If so, the first of these that any wait for runs next.
  SmallVector<unsigned> order;
  /// Unless it opens a barrier, and some wait for one of these, from which they may return without reaching one.
  SmallVector<unsigned> returning;
};

}  // namespace weft::compiler
