#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Tells the loads that find the same value for every work-item of a tile that uses the same address. Work-items
/// run at different times, so that takes memory which stands still from one barrier to the next. In a race-free kernel
/// it does, but for two cases:
///
///   if (try_lock()) { v = s; s = v + 1; unlock(); }      each holder of the lock finds another value
///   v = lid == 0 ? s : 0; if (lid == 0) s = 1;           LLVM loads `s` for all, and later bundles find the 1
class SteadyLoads {
 public:
  explicit SteadyLoads(const Function& function);

  bool contains(const llvm::LoadInst& load) const;

 private:
  DenseSet<const Instruction*> afterPolls_;
  mutable DenseMap<const llvm::LoadInst*, bool> isOverwritten_;
};

}  // namespace weft::compiler
