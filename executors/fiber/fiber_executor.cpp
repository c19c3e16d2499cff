// Each group runs on one worker. A work-item that has to wait keeps the stack it is on, and hands the worker straight
// to the next. One that returns leaves its stack to the next that has not begun.

#include <boost/context/detail/fcontext.hpp>
#include <span>
#include <utility>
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
/// A turn lasts for so many polls, which is enough for most work under a lock.
constexpr unsigned kPollsPerTurn = 256;

class Scheduler;

struct Fiber : WorkItem {
  Scheduler* scheduler;
  context::fcontext_t paused;  ///< Null until it has waited.
};

/// A live work-item that is in none of the other sets is running, or waits at the group's barrier.
struct SubGroup {
  Members live;
  Members runnable;
  Members meeting;
  Members yielded;
  std::array<uint32_t, 64> points;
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
    subGroups_.resize(std::max(subGroups_.size(), divideUp(items, subGroupSize)));
  }

  void runGroup(const Size3& groupId) {
    const Size3 size = sizeOfGroup(*launch_, groupId);
    const uint64_t items = volume(size);
    Size3 localId{};
    for (uint64_t item = 0; item < items; ++item) {
      fibers_[item] = {{localId, groupId, size, localArena_, barrier, meetSubGroup, yield}, this, nullptr};
      advance(localId, size);
    }
    subGroupCount_ = divideUp(items, subGroupSize_);
    for (uint64_t index = 0; index < subGroupCount_; ++index) {
      subGroups_[index].live = membersOf(index * subGroupSize_, subGroupSize_, items);
    }
    liveCount_ = items;
    stacksUsed_ = 0;
    startRound();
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
    scheduler.subGroup_->points[scheduler.position_] = point;
    scheduler.subGroup_->meeting |= Members{1} << scheduler.position_;
    scheduler.wait(self);
  }

  static void yield(WorkItem* item) {
    auto& self = static_cast<Fiber&>(*item);
    Scheduler& scheduler = *self.scheduler;
    scheduler.polls_ = std::exchange(scheduler.poller_, &self) == &self ? scheduler.polls_ + 1 : 1;
    if (scheduler.polls_ % kPollsPerTurn == 0) {
      scheduler.subGroup_->yielded |= Members{1} << scheduler.position_;
      scheduler.hasAnyYielded_ = true;
      scheduler.wait(self);
    }
  }

  /// The bottom frame of every stack.
  static void carry(context::transfer_t from) {
    auto& scheduler = *static_cast<Scheduler*>(from.data);
    *scheduler.leaver_ = from.fctx;
    Fiber* fiber = scheduler.subGroupFibers_ + scheduler.position_;
    do {
      scheduler.kernel_->runItem(scheduler.launch_, fiber);
      scheduler.subGroup_->live &= ~(Members{1} << scheduler.position_);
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

  /// A sub-group runs until all of it is at a barrier or some of it have yielded, and then the next does.
  Fiber* next() {
    while (subGroup_->runnable == 0) {
      if (subGroup_->meeting != 0 && subGroup_->yielded == 0) {
        subGroup_->runnable = earliest(subGroup_->meeting, subGroup_->points);
        subGroup_->meeting &= ~subGroup_->runnable;
      } else if (subGroup_ != &subGroups_[subGroupCount_ - 1]) {
        ++subGroup_;
        subGroupFibers_ += subGroupSize_;
      } else {
        startRound();
      }
    }
    position_ = std::countr_zero(subGroup_->runnable);
    subGroup_->runnable &= subGroup_->runnable - 1;
    return subGroupFibers_ + position_;
  }

  /// After a round in which no one has yielded, the whole group has reached the barrier.
  void startRound() {
    for (SubGroup& each : std::span(subGroups_).first(subGroupCount_)) {
      each.runnable = hasAnyYielded_ ? std::exchange(each.yielded, 0) : each.live;
    }
    hasAnyYielded_ = false;
    subGroup_ = subGroups_.data();
    subGroupFibers_ = fibers_.data();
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
  std::vector<SubGroup> subGroups_;
  uint64_t liveCount_ = 0;
  uint32_t subGroupSize_ = 0;
  uint64_t subGroupCount_ = 0;

  bool hasAnyYielded_ = false;  ///< In this round.
  const Fiber* poller_ = nullptr;
  unsigned polls_ = 0;  ///< Those of `poller_` in a row.

  // Of the sub-group whose turn it is.
  SubGroup* subGroup_ = nullptr;
  Fiber* subGroupFibers_ = nullptr;
  int position_ = 0;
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
    plan.takesTurns = true;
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
