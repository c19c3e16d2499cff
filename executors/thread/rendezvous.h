#pragma once

#include <deque>
#include <mutex>

#include "executors/groups.h"

namespace weft::executors {

/// Where the threads of one work-group wait for each other. A work-item is named by its linear local id.
class Rendezvous {
 public:
  /// Makes room for groups of up to `items`.
  void reserve(uint64_t items, uint32_t subGroupSize);
  /// Call while no thread is inside.
  void beginGroup(uint64_t items);

  void barrier(uint64_t item);
  void meetSubGroup(uint64_t item, uint32_t point);
  /// The work-item has returned, and counts as present at every later barrier.
  void leave(uint64_t item);

 private:
  struct SubGroup {
    Members live = 0;
    Members running = 0;
    Members meeting = 0;
    std::array<uint32_t, 64> points{};
    Signal release;
  };
  using Lock = std::unique_lock<std::mutex>;

  SubGroup& subGroupOf(uint64_t item) { return subGroups_[item / subGroupSize_]; }
  Members bitOf(uint64_t item) const { return Members{1} << item % subGroupSize_; }
  void stop(uint64_t item, Lock& lock);

  std::mutex mutex_;
  uint32_t subGroupSize_ = 1;
  uint64_t subGroupCount_ = 0;
  std::deque<SubGroup> subGroups_;
  uint64_t live_ = 0;
  uint64_t atBarrier_ = 0;
  Signal barrierRelease_;
};

}  // namespace weft::executors
