#pragma once

#include <boost/container/small_vector.hpp>

#include "executors/executor.h"
#include "platform/commands/first_failure.h"
#include "platform/commands/range.h"
#include "platform/commands/work.h"

namespace weft::platform {

class Checker;

/// An aligned copy of a kernel's arguments, which needs no allocation of its own unless it is large.
class ArgumentBlock {
 public:
  explicit ArgumentBlock(std::span<const std::byte> bytes)
      : storage_(bytes.size() + kMaxAlignment - 1, boost::container::default_init),
        bytes_(storage_.data() + -reinterpret_cast<uintptr_t>(storage_.data()) % kMaxAlignment, bytes.size()) {
    std::ranges::copy(bytes, bytes_.begin());
  }
  ArgumentBlock(const ArgumentBlock& other) : ArgumentBlock(other.bytes_) {}
  ArgumentBlock& operator=(const ArgumentBlock&) = delete;

  std::byte* data() const { return bytes_.data(); }

 private:
  boost::container::small_vector<std::byte, kMaxAlignment + 64> storage_;
  std::span<std::byte> bytes_;
};

/// One launch of a kernel, with a copy of its arguments. It moves to a better variant as soon as there is one.
class KernelLaunch final : public Work {
 public:
  /// `range` has a valid local size and some work-items. Compiles the kernel if need be.
  KernelLaunch(const Kernel& kernel, const Device& device, const Range& range);

  std::string_view name() const override { return code_->signature().name; }
  Placement place(unsigned workers) override;
  void run(executors::Parts parts, executors::Workspace& workspace) override;
  void account(Clock::duration time) override;
  void conclude(Clock::duration time) override;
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
  const KernelCode::Variant& currentVariant();
  void runTuned(const KernelCode::Variant& variant, executors::Parts parts, executors::Workspace& workspace);

  std::shared_ptr<KernelCode> code_;
  const executors::Executor& executor_;
  std::shared_ptr<Checker> checker_;
  Launch launch_{};
  Facts facts_;
  ArgumentBlock arguments_;
  boost::container::small_vector<Ref<Memory>, 4> memories_;
  boost::container::small_vector<SmallArgument, 2> smallArguments_;
  const bool argumentsLeadElsewhere_;
  const KernelCode::Variant* firstVariant_ = nullptr;
  executors::Plan plan_;
  bool runsAtOnce_ = false;
  Progress progress_;
  FirstFailure failure_;
};

}  // namespace weft::platform
