#pragma once

#include <vector>

#include "compiler/kernel.h"

namespace weft::compiler {

/// What one work-item does from the start of the kernel, or from one barrier, up to whichever barrier it meets next.
struct Region {
  /// Takes the body's arguments, then the values of `cells`, then for each successor the address of a byte that it
  /// sets on going there, followed by the addresses of that successor's cells.
  Function* function = nullptr;
  /// The types of the uniform values that it is handed.
  SmallVector<Type*> cells;
  SmallVector<unsigned> successors;
};

struct Regions {
  /// In flow order, so the first is where the kernel starts.
  std::vector<Region> regions;
  /// Whether work-items may wait at different barriers. Each region then runs only those that wait for it.
  bool mayPart = false;
  /// If so, the first of these that any wait for must run next.
  SmallVector<unsigned> urgency;
};

/// Cuts the body into regions. Running each for all work-items before the next is what a barrier asks for.
///
///   a(); for (...) { b(); barrier(); c(); } d();    =>    0: a(); b(); go to 1
///                                                         1: c(); if (...) { b(); go to 1 } else d();
///
/// Needs normalised flow and no `alloca`. Leaves each region's flow normalised.
Regions splitAtBarriers(Kernel& kernel);

}  // namespace weft::compiler
