#include "executors/thread/rendezvous.h"

namespace weft::executors {

void Rendezvous::reserve(uint64_t items, uint32_t subGroupSize) {
  subGroupSize_ = subGroupSize;
  while (subGroups_.size() < divideUp(items, subGroupSize)) {
    subGroups_.emplace_back();
  }
}

void Rendezvous::beginGroup(uint64_t items) {
  live_ = items;
  subGroupCount_ = divideUp(items, subGroupSize_);
  for (uint64_t index = 0; index < subGroupCount_; ++index) {
    subGroups_[index].live = membersOf(index * subGroupSize_, subGroupSize_, items);
    subGroups_[index].running = subGroups_[index].live;
  }
}

void Rendezvous::barrier(uint64_t item) {
  Lock lock(mutex_);
  const uint32_t seen = barrierRelease_.count();
  ++atBarrier_;
  stop(item, lock);
  barrierRelease_.awaitChange(seen);
}

void Rendezvous::meetSubGroup(uint64_t item, uint32_t point) {
  Lock lock(mutex_);
  SubGroup& subGroup = subGroupOf(item);
  uint32_t seen = subGroup.release.count();
  subGroup.points[item % subGroupSize_] = point;
  subGroup.meeting |= bitOf(item);
  stop(item, lock);
  while (true) {
    subGroup.release.awaitChange(seen);
    lock.lock();
    if ((subGroup.meeting & bitOf(item)) == 0) {
      return;
    }
    seen = subGroup.release.count();
    lock.unlock();
  }
}

void Rendezvous::leave(uint64_t item) {
  Lock lock(mutex_);
  subGroupOf(item).live &= ~bitOf(item);
  --live_;
  stop(item, lock);
}

/// Unlocks, and releases whoever was waiting only for this work-item.
void Rendezvous::stop(uint64_t item, Lock& lock) {
  SubGroup& subGroup = subGroupOf(item);
  subGroup.running &= ~bitOf(item);
  if (subGroup.running == 0 && subGroup.meeting != 0) {
    subGroup.running = earliest(subGroup.meeting, subGroup.points);
    subGroup.meeting &= ~subGroup.running;
    lock.unlock();
    subGroup.release.raise();
  } else if (atBarrier_ == live_ && live_ > 0) {
    atBarrier_ = 0;
    for (uint64_t index = 0; index < subGroupCount_; ++index) {
      subGroups_[index].running = subGroups_[index].live;
    }
    lock.unlock();
    barrierRelease_.raise();
  } else {
    lock.unlock();
  }
}

}  // namespace weft::executors
