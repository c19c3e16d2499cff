// Each group runs on one worker. A work-item that has to wait keeps the stack it is on, and hands the worker straight
// to the next. One that returns leaves its stack to the next that has not begun.

#include <boost/context/detail/fcontext.hpp>
#include <vector>

#include "executors/groups.h"

namespace weft::executors {
namespace {

namespace context = boost::context::detail;
using compiler::KernelNeeds;
using compiler::NativeKernel;

/// For the scheduler's frames, and for a signal handler of the host's.
constexpr size_t kStackMargin = size_t{16} << 10;
constexpr size_t kCacheLine = 64;

class Scheduler;

struct Fiber : WorkItem {
  Scheduler* scheduler;
  context::fcontext_t paused;  ///< Null until it has waited.
};

class Scheduler final : public Workspace::ExecutorState {
 public:
  void prepare(const Launch& launch, const NativeKernel& kernel, uint32_t subGroupSize, Workspace& workspace) {
    subGroupSize_ = subGroupSize;
    launch_ = &launch;
    kernel_ = &kernel;
    const uint64_t items = volume(launch.localSize);
    // An odd number of cache lines apart, so that the tops of the stacks do not compete for one set of the cache.
    stackBytes_ = roundUp(kernel.stackBytes + kStackMargin, 2 * kCacheLine) + kCacheLine;
    stacks_ = workspace.privateArena.reserve(stackBytes_ * items);
    localArena_ = workspace.localArena.reserve(launch.localArenaBytes);
    fibers_.resize(std::max(fibers_.size(), items));
    live_.resize(fibers_.size());
  }

  void runGroup(const Size3& groupId) {
    const Size3 size = sizeOfGroup(*launch_, groupId);
    const uint64_t items = volume(size);
    Size3 localId{};
    for (uint64_t item = 0; item < items; ++item) {
      fibers_[item] = {{localId, groupId, size, localArena_, barrier, meetSubGroup}, this, nullptr};
      advance(localId, size);
    }
    subGroupCount_ = divideUp(items, subGroupSize_);
    for (uint64_t index = 0; index < subGroupCount_; ++index) {
      live_[index] = membersOf(index * subGroupSize_, subGroupSize_, items);
    }
    liveCount_ = items;
    stacksUsed_ = 0;
    enterSubGroup(0);
    switchTo(resumption(next()), &worker_);
  }

 private:
  static void barrier(WorkItem* item) {
    auto& self = static_cast<Fiber&>(*item);
    self.scheduler->wait(self);
  }

  static void meetSubGroup(WorkItem* item, uint32_t point) {
    auto& self = static_cast<Fiber&>(*item);
    Scheduler& scheduler = *self.scheduler;
    scheduler.points_[scheduler.position_] = point;
    scheduler.meeting_ |= Members{1} << scheduler.position_;
    scheduler.wait(self);
  }

  /// The bottom frame of every stack.
  static void carry(context::transfer_t from) {
    auto& scheduler = *static_cast<Scheduler*>(from.data);
    *scheduler.leaver_ = from.fctx;
    Fiber* fiber = scheduler.subGroupFibers_ + scheduler.position_;
    do {
      scheduler.kernel_->runItem(scheduler.launch_, fiber);
      scheduler.live_[scheduler.subGroup_] &= ~(Members{1} << scheduler.position_);
      fiber = --scheduler.liveCount_ > 0 ? scheduler.next() : nullptr;
    } while (fiber != nullptr && fiber->paused == nullptr);
    context::fcontext_t abandoned = nullptr;
    scheduler.switchTo(fiber != nullptr ? fiber->paused : scheduler.worker_, &abandoned);
  }

  void wait(Fiber& self) {
    if (Fiber* other = next(); other != &self) {
      switchTo(resumption(other), &self.paused);
    }
  }

  /// A sub-group runs until all of it is at a barrier, and then the next does. So by the time the first has its turn
  /// again, the whole group has reached the barrier.
  Fiber* next() {
    while (runnable_ == 0) {
      if (meeting_ != 0) {
        runnable_ = earliest(meeting_, points_);
        meeting_ &= ~runnable_;
      } else {
        enterSubGroup(subGroup_ + 1 < subGroupCount_ ? subGroup_ + 1 : 0);
      }
    }
    position_ = std::countr_zero(runnable_);
    runnable_ &= runnable_ - 1;
    return subGroupFibers_ + position_;
  }

  void enterSubGroup(uint64_t index) {
    subGroup_ = index;
    subGroupFibers_ = &fibers_[index * subGroupSize_];
    runnable_ = live_[index];
  }

  context::fcontext_t resumption(const Fiber* fiber) {
    if (fiber->paused != nullptr) {
      return fiber->paused;
    }
    return context::make_fcontext(stacks_ + ++stacksUsed_ * stackBytes_, stackBytes_, carry);
  }

  /// Only the side that is switched to learns where the other paused, so it stores that in `leaver_`.
  void switchTo(context::fcontext_t target, context::fcontext_t* paused) {
    leaver_ = paused;
    const context::transfer_t from = context::jump_fcontext(target, this);
    *leaver_ = from.fctx;
  }

  const Launch* launch_ = nullptr;
  const NativeKernel* kernel_ = nullptr;
  std::byte* localArena_ = nullptr;
  std::byte* stacks_ = nullptr;
  size_t stackBytes_ = 0;
  size_t stacksUsed_ = 0;
  context::fcontext_t worker_ = nullptr;
  context::fcontext_t* leaver_ = nullptr;

  std::vector<Fiber> fibers_;
  std::vector<Members> live_;  ///< Of each sub-group.
  uint64_t liveCount_ = 0;
  uint32_t subGroupSize_ = 0;
  uint64_t subGroupCount_ = 0;

  // Of the sub-group whose turn it is.
  uint64_t subGroup_ = 0;
  Fiber* subGroupFibers_ = nullptr;
  int position_ = 0;
  Members runnable_ = 0;
  Members meeting_ = 0;
  std::array<uint32_t, 64> points_{};
};

/// For a kernel that never waits.
void runInTurn(const Launch& launch, const NativeKernel& kernel, WorkItem& item) {
  item.localSize = sizeOfGroup(launch, item.groupId);
  for (item.localId = {}; item.localId[2] < item.localSize[2]; advance(item.localId, item.localSize)) {
    kernel.runItem(&launch, &item);
  }
}

class FiberExecutor final : public Executor {
 public:
  compiler::Variant::Form form() const override { return compiler::Variant::Form::Item; }

  Plan plan(const Launch& launch, const KernelNeeds& needs, unsigned workers, unsigned paidFor) const override {
    Plan plan = planByGroup(launch, needs, workers, paidFor);
    // A host's garbage collector or profiler may not expect its thread on another stack.
    plan.partition.suitsHostThread &= !needs.waits;
    return plan;
  }

  void run(const Launch& launch, const NativeKernel& kernel, const Plan& plan, Parts parts,
           Workspace& workspace) const override {
    const auto forEachGroup = [&](Size3& groupId, const auto& runGroup) {
      groupId = positionOf(parts.first, launch.groupCount);
      for (uint64_t part = parts.first; part < parts.end; ++part) {
        runGroup();
        advance(groupId, launch.groupCount);
      }
    };
    if (kernel.waits) {
      auto& scheduler = workspace.stateOf<Scheduler>();
      scheduler.prepare(launch, kernel, plan.subGroupSize, workspace);
      Size3 groupId;
      forEachGroup(groupId, [&] { scheduler.runGroup(groupId); });
    } else {
      WorkItem item{.localArena = workspace.localArena.reserve(launch.localArenaBytes)};
      workspace.withStack(kernel.stackBytes,
                          [&] { forEachGroup(item.groupId, [&] { runInTurn(launch, kernel, item); }); });
    }
  }
};

}  // namespace

const Executor& fiberExecutor() {
  static const FiberExecutor executor;
  return executor;
}

}  // namespace weft::executors
