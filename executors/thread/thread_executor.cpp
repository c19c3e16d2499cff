// Each worker has a team with a thread for each work-item of a group, and sleeps while the team runs its groups.

#include <deque>
#include <optional>

#include "executors/groups.h"
#include "executors/system/threads.h"
#include "executors/thread/rendezvous.h"

namespace weft::executors {
namespace {

using compiler::KernelNeeds;
using compiler::NativeKernel;

/// Fewer workers take part where their teams together would pass this. Each thread costs two of a process's mappings.
constexpr uint64_t kThreadBudget = 8192;
/// Starting a team wakes every thread in it, so a part is many groups.
constexpr uint64_t kPartsPerWorker = 4;
constexpr size_t kSmallestStack = size_t{128} << 10;

class ThreadTeam final : public Workspace::ExecutorState {
 public:
  ~ThreadTeam() override { dismiss(); }

  void run(const Launch& launch, const NativeKernel& kernel, uint32_t subGroupSize, Parts groups,
           std::byte* localArena) {
    size_ = volume(launch.localSize);
    hire(kernel.stackBytes);
    launch_ = &launch;
    kernel_ = &kernel;
    groups_ = groups;
    localArena_ = localArena;
    rendezvous_.reserve(size_, subGroupSize);
    beginGroup(positionOf(groups.first, launch.groupCount));

    busy_ = size_;
    const uint32_t seen = finished_.count();
    for (uint64_t index = 0; index < size_; ++index) {
      hands_[index].start.raise();
    }
    finished_.awaitChange(seen);
  }

 private:
  struct Hand : WorkItem {
    ThreadTeam* team = nullptr;
    uint64_t index = 0;
    Signal start;
    std::optional<Thread> thread;
  };

  void hire(size_t stackBytes) {
    // Large stacks are not kept for a larger group that does not need them.
    if (stackBytes > stackBytes_ || (size_ > hands_.size() && stackBytes_ > std::max(stackBytes, kSmallestStack))) {
      dismiss();
      stackBytes_ = std::max(stackBytes, kSmallestStack);
    }
    try {
      while (hands_.size() < size_) {
        Hand& hand = hands_.emplace_back();
        hand.team = this;
        hand.index = hands_.size() - 1;
        hand.thread.emplace(Thread::Options{"weft-item", stackBytes_}, [&] { serve(hand); });
      }
    } catch (...) {
      dismiss();  // The host may need the threads that were granted.
      throw;
    }
  }

  void dismiss() {
    kernel_ = nullptr;
    for (Hand& hand : hands_) {
      hand.start.raise();
    }
    hands_.clear();
  }

  void serve(Hand& hand) {
    hand.barrier = [](WorkItem* item) {
      auto& self = static_cast<Hand&>(*item);
      self.team->rendezvous_.barrier(self.index);
    };
    hand.meetSubGroup = [](WorkItem* item, uint32_t point) {
      auto& self = static_cast<Hand&>(*item);
      self.team->rendezvous_.meetSubGroup(self.index, point);
    };
    for (uint32_t seen = 0;; ++seen) {
      hand.start.awaitChange(seen);
      if (kernel_ == nullptr) {
        return;
      }
      runGroups(hand);
      if (--busy_ == 0) {
        finished_.raise();
      }
    }
  }

  void runGroups(Hand& hand) {
    const bool mustMeet = kernel_->waits || launch_->localArenaBytes > 0;
    hand.localArena = localArena_;
    const bool hasShortGroups = volume(launch_->groupCount) * size_ != volume(launch_->globalSize);
    hand.groupId = positionOf(groups_.first, launch_->groupCount);
    for (uint64_t group = groups_.first; group < groups_.end; ++group) {
      if (hasShortGroups || group == groups_.first) {
        hand.localSize = sizeOfGroup(*launch_, hand.groupId);
        hand.localId = positionOf(hand.index, hand.localSize);
      }
      if (!hasShortGroups || hand.index < volume(hand.localSize)) {
        kernel_->runItem(launch_, &hand);
        if (kernel_->waits) {
          rendezvous_.leave(hand.index);
        }
      }
      advance(hand.groupId, launch_->groupCount);
      if (mustMeet && group + 1 < groups_.end) {
        awaitGroup(hand.groupId);
      }
    }
  }

  /// The next group reuses the local arena, so it begins only when all have finished this one.
  void awaitGroup(const Size3& groupId) {
    const uint32_t seen = groupBegun_.count();
    if (--inGroup_ == 0) {
      beginGroup(groupId);
      groupBegun_.raise();
    }
    groupBegun_.awaitChange(seen);
  }

  void beginGroup(const Size3& groupId) {
    inGroup_ = size_;
    rendezvous_.beginGroup(volume(sizeOfGroup(*launch_, groupId)));
  }

  const Launch* launch_ = nullptr;
  const NativeKernel* kernel_ = nullptr;  ///< Null tells the threads to end.
  Parts groups_{};
  std::byte* localArena_ = nullptr;
  uint64_t size_ = 0;

  Rendezvous rendezvous_;
  std::atomic<uint64_t> inGroup_ = 0;
  Signal groupBegun_;
  std::atomic<uint64_t> busy_ = 0;
  Signal finished_;

  size_t stackBytes_ = 0;
  std::deque<Hand> hands_;
};

class ThreadExecutor final : public Executor {
 public:
  compiler::Variant::Form form() const override { return compiler::Variant::Form::Item; }

  Plan plan(const Launch& launch, const KernelNeeds& needs, unsigned workers, unsigned /*paidFor*/) const override {
    const uint64_t groups = volume(launch.groupCount);
    const bool needsWholeTeam = needsAllGroupsAtOnce(launch, needs, workers);
    const unsigned width =
        needsWholeTeam ? workers : std::min<uint64_t>(workers, kThreadBudget / volume(launch.localSize));
    const uint64_t groupsPerPart = divideUp(groups, width * kPartsPerWorker);
    return {.partition = {.parts = divideUp(groups, groupsPerPart),
                          .width = width,
                          .isOrdered = needs.mayWaitForOthers,
                          .needsWholeTeam = needsWholeTeam,
                          .suitsHostThread = false},
            .groupsPerPart = groupsPerPart};
  }

  void run(const Launch& launch, const NativeKernel& kernel, const Plan& plan, Parts parts,
           Workspace& workspace) const override {
    const Parts groups{parts.first * plan.groupsPerPart,
                       std::min(parts.end * plan.groupsPerPart, volume(launch.groupCount))};
    workspace.stateOf<ThreadTeam>().run(launch, kernel, plan.subGroupSize, groups,
                                        workspace.localArena.reserve(launch.localArenaBytes));
  }
};

}  // namespace

const Executor& threadExecutor() {
  static const ThreadExecutor executor;
  return executor;
}

}  // namespace weft::executors
