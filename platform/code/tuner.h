#pragma once

#include <atomic>
#include <memory>
#include <set>

#include "compiler/native.h"
#include "executors/system/waiting.h"
#include "platform/code/compiling.h"
#include "platform/code/contest.h"

namespace weft::platform {

using executors::Clock;

class Executable;

/// Looks for a better schedule for one full variant, for as long as that costs a small share of the time it has run.
///
/// One alternative at a time is compiled in the background, and then runs some slices of the application's own
/// launches. All give the same results, so no work-item runs twice. The winner is remembered in the disk cache.
class Tuner {
 public:
  /// Compiles `variant`, with the best schedule that an earlier process found.
  Tuner(Executable& executable, const compiler::KernelSignature& signature, compiler::Variant variant);

  std::shared_ptr<const compiler::NativeKernel> first() const { return first_; }

  struct Turn {
    const compiler::NativeKernel* code;
    std::optional<Contest::Side> side;  ///< If it is to be timed.
    const compiler::NativeKernel* challenger = nullptr;
  };
  /// What is to run the next slice. It lives as long as this does.
  Turn nextTurn();
  void record(const Turn& turn, uint64_t workItems, Clock::duration time);

  /// The smallest tile that suits all that may run.
  Size3 tileStep() const;

  /// Tells of time spent in this variant, which earns the next trial.
  void noteTime(Clock::duration time);

 private:
  void prepareTrial();
  void finishTrial(bool isBetter);
  void awaitNextTrial();

  static constexpr Clock::rep kNever = Clock::duration::max().count();

  Executable& executable_;
  const compiler::KernelSignature& signature_;
  const compiler::Variant variant_;
  const std::vector<std::string> alternatives_;
  std::shared_ptr<const compiler::NativeKernel> first_;

  std::atomic<const compiler::NativeKernel*> champion_ = nullptr;
  std::atomic<const compiler::NativeKernel*> challenger_ = nullptr;
  std::atomic<Clock::rep> runTime_ = 0;
  /// The running time from which the next trial is earned.
  std::atomic<Clock::rep> nextTrial_ = kNever;

  executors::BriefMutex mutex_;  ///< For the contest. One compile or one trial at a time has the rest.
  Contest contest_;
  TuningProgress progress_;
  std::string onTrial_;
  std::set<std::string> triedCode_;
  std::vector<std::shared_ptr<const compiler::NativeKernel>> challengers_;
  Clock::duration compileTime_{};
  Clock::duration spent_{};
};

}  // namespace weft::platform
