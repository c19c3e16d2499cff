#pragma once

#include <boost/container/small_vector.hpp>

#include "executors/executor.h"
#include "platform/commands/own_totals.h"
#include "platform/commands/range.h"
#include "platform/commands/supervisor.h"
#include "platform/commands/work.h"
#include "platform/indirect.h"

namespace weft::platform {

class Checker;

/// One launch of a kernel, with a copy of its arguments. It moves to a better variant as soon as there is one.
class KernelLaunch final : public Work {
 public:
  /// `range` has a valid local size and some work-items. Compiles the kernel if need be.
  KernelLaunch(const Kernel& kernel, const Device& device, const Range& range, Inheritance inheritance = {});

  std::string_view name() const override { return code_->signature().name; }
  Placement place(unsigned workers) override;
  void run(executors::Parts parts, executors::Workspace& workspace) override;
  void account(Clock::duration time) override;
  void leave(executors::Workspace& workspace) override;
  void conclude(Clock::duration time) override;
  std::optional<Span> span() const override;
  const Children* children() const override { return &supervisor_->children(); }
  bool mayUse(const Extent& memory) const override;
  std::unique_ptr<Work> clone() const override { return std::make_unique<KernelLaunch>(*this); }

 private:
  /// What the threads of the launch share while it runs. A copy of the launch starts afresh.
  struct Progress {
    Progress() = default;
    Progress(const Progress& /*other*/) {}
    Progress& operator=(const Progress&) = delete;

    std::atomic<const KernelCode::Variant*> variant = nullptr;
    std::atomic<const KernelCode::Variant*> newestSeen = nullptr;
    std::atomic<Clock::rep> time = 0;
    std::atomic<Clock::rep> quickTime = 0;
    std::atomic<bool> hasOwnTotals = false;
  };

  /// An argument whose bytes a variant may know.
  struct SmallArgument {
    size_t index;
    std::optional<Extent> buffer;  ///< Otherwise it is passed by value.
  };

  void noteRange();
  void captureArguments(const Kernel& kernel);
  uint64_t layOutLocalArguments(const Kernel& kernel, const Device& device);
  void checkPrivateMemory() const;
  void readContents();
  /// How many the launch starts with.
  unsigned threads() const;
  const KernelCode::Variant& currentVariant();
  void runWith(const compiler::NativeKernel& code, executors::Parts parts, executors::Workspace& workspace);
  void runTuned(const KernelCode::Variant& variant, executors::Parts parts, executors::Workspace& workspace);

  std::shared_ptr<KernelCode> code_;
  const executors::Executor& executor_;
  std::shared_ptr<Checker> checker_;
  Launch launch_{};
  Facts facts_;
  ArgumentBlock arguments_;
  boost::container::small_vector<Ref<Memory>, 4> memories_;
  boost::container::small_vector<SmallArgument, 2> smallArguments_;
  boost::container::small_vector<UnsharedBuffer, 3> unsharedBuffers_;
  const bool argumentsLeadElsewhere_;
  const KernelCode::Variant* firstVariant_ = nullptr;
  executors::Plan plan_;
  std::optional<Clock::duration> expectedTime_;
  bool runsAtOnce_ = false;
  Progress progress_;
  Indirect<Supervisor> supervisor_;
};

static_assert(sizeof(KernelLaunch) <= 1024, "the C library's cache for each thread holds no larger blocks");

}  // namespace weft::platform
