#pragma once

#include "compiler/analysis/flow.h"

namespace weft::compiler {

/// The code between a loop that waits and the write that lets the next work-item out of that loop.
///
///   while (atomic_xchg(lock, 1));  sum += x;  atomic_xchg(lock, 0);
///
/// Weft must add no barrier there, since the work-item that it held up would keep the others spinning for ever.
class CriticalSections {
 public:
  explicit CriticalSections(const Flow& flow);

  /// Whether a work-item that is about to run `instruction` may be holding up another.
  bool contains(const Instruction& instruction) const { return held_.contains(&instruction); }

 private:
  DenseSet<const Instruction*> held_;
};

}  // namespace weft::compiler
