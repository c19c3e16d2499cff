#pragma once

#include <functional>

#include "compiler/driver/pass.h"

namespace weft::compiler {

/// Is shown the kernel after each pass that runs, and after each stage, with the name of either.
using Observer = std::function<void(llvm::StringRef name, const Kernel& kernel)>;

/// Runs passes on one kernel, and does all that is common to them: it leaves out those that do not apply or are
/// switched off, drops the analyses that each has spoilt, restores normal flow, and verifies if asked to.
class Runner {
 public:
  Runner(Kernel& kernel, Observer observer, Properties held = kMayFold)
      : kernel_(kernel), observer_(std::move(observer)), held_(held) {}

  void run(const Pass& pass);
  void run(const Stage& stage);

 private:
  Kernel& kernel_;
  const Observer observer_;
  Properties held_;
  Analyses analyses_;
};

}  // namespace weft::compiler
