#pragma once

#include <optional>

#include "compiler/native.h"
#include "executors/system/waiting.h"
#include "executors/workspace.h"
#include "platform/commands/argument_block.h"
#include "platform/memory/allocation.h"

namespace weft::platform {

/// A buffer that a launch reaches through one argument alone, and that the host cannot watch meanwhile.
struct UnsharedBuffer {
  size_t argument;
  Extent extent;
};

/// One thread's copies of a launch's `Total`s. Updating those takes no atomic instruction, and no line from another
/// core.
class OwnTotals final : public executors::Workspace::ExecutorState {
 public:
  /// What to run code with `totals` on: `shared`, or the same with copies for the buffers that are small beside `time`,
  /// which each of `threads` is to take.
  const Launch* launchFor(const Launch& shared, const compiler::KernelSignature& kernel, const compiler::Totals& totals,
                          std::span<const UnsharedBuffer> buffers, executors::Clock::duration time, unsigned threads);
  /// Adds the copies to their buffers, atomically, and forgets them.
  void merge();
  void trim() override;

 private:
  struct Copy {
    Extent buffer;
    executors::Arena memory;
  };

  Launch launch_{};
  std::optional<ArgumentBlock> arguments_;
  compiler::Totals totals_{};
  std::array<Copy, std::tuple_size_v<compiler::Totals>> copies_;
};

}  // namespace weft::platform
