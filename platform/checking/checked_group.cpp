#include "platform/checking/checked_group.h"

namespace weft::platform {
namespace {

/// No memory is mapped below this, so a smaller number is no pointer.
constexpr uintptr_t kLowestAddress = 1 << 16;

}  // namespace

CheckedItem& CheckedGroup::enter(Checker& checker, const Checks::Entrance& entrance) {
  if (!isRunning()) {
    begin(checker, entrance);
  }
  return items_[entrance.linearId];
}

void CheckedGroup::begin(Checker& checker, const Checks::Entrance& entrance) {
  checker_ = &checker;
  id_ = entrance.groupId;
  size_ = entrance.localSize;
  code_ = *entrance.code;
  firstSite_ = checker.firstSiteOf(*entrance.code);
  const Size3& counts = checker.groupCount_;
  shadow_ = checker.shadow_.memory.get();
  firstGroup_ = checker.shadow_.firstGroup;
  groups_ = checker.shadow_.groups;
  number_ = firstGroup_ + ((id_[2] * counts[1] + id_[1]) * counts[0] + id_[0]) % groups_;
  items_.resize(volume(size_));
  for (uint32_t number = 0; number < items_.size(); ++number) {
    items_[number] = {.group = this, .number = number};
  }
  acquiredBySubGroup_.assign(items_.size() / checker.subGroupSize_ + 1, 0);
  barriers_.reserve(items_.size());
  barrierPhase_ = localPhase_ = globalPhase_ = acquiredByAll_ = 0;
  tick_ = checker.releases_->now();
  lastFound_ = nullptr;
  lastRace_.reset();
  prepareLocalMemory(entrance);
  present_ = items_.size();
}

void CheckedGroup::prepareLocalMemory(const Checks::Entrance& entrance) {
  const uint64_t bytes = entrance.localArenaBytes;
  localMemory_ = {entrance.localArena, bytes, CheckedObject::kLocal | CheckedObject::kShared, "local memory"};
  localOrigins_.assign((bytes >> code_.componentShift) + 1, kNeverSet);
  unsetReads_.clear();
  // Within a run, the group's number tells its cells from those of the groups before it.
  if (const uint64_t count = (bytes >> code_.localShift) + 1; run_ != checker_->run_ || count > localCellCount_) {
    localCells_ = std::make_unique<Cell[]>(count);
    localCellCount_ = count;
    run_ = checker_->run_;
  }
}

void CheckedGroup::leave() {
  --present_;
  openBarrierIfAllWait();
}

void CheckedGroup::arrive(const CheckedItem& item, const CheckedSite& site, uint32_t fences) {
  auto barrier = std::ranges::find(barriers_, &site, &Barrier::site);
  ++(barrier != barriers_.end() ? *barrier : barriers_.emplace_back(Barrier{&site, item.number})).count;
  fences_ |= fences;
  ++waiting_;
  openBarrierIfAllWait();
}

void CheckedGroup::openBarrierIfAllWait() {
  if (waiting_ == 0 || waiting_ < present_) {
    return;
  }
  for (const CheckedItem& item : items_) {
    barrierPhase_ = std::max(barrierPhase_, item.phase + 1);
    acquiredByAll_ = std::max(acquiredByAll_, item.acquired);
  }
  for (CheckedItem& item : items_) {
    item.phase = barrierPhase_;
  }
  localPhase_ = (fences_ & kLocalFence) != 0 ? barrierPhase_ : localPhase_;
  globalPhase_ = (fences_ & kGlobalFence) != 0 ? barrierPhase_ : globalPhase_;
  lastBarrier_ = barriers_.front().site;
  waiting_ = fences_ = 0;
  for (; !barriers_.empty(); barriers_.pop_back()) {
    if (barriers_.back().count != items_.size()) {
      reportDivergence(barriers_.back());
    }
  }
}

void CheckedGroup::meetSubGroup(CheckedItem& item) {
  ++item.phase;
  uint32_t& acquired = acquiredBySubGroup_[item.number / checker_->subGroupSize_];
  acquired = std::max(acquired, item.acquired);
}

void CheckedGroup::acquire(CheckedItem& item, const std::byte* address) {
  item.acquired = std::max(item.acquired, checker_->releases_->latestAt(address));
}

void CheckedGroup::release(const Attempt& attempt) {
  attempt.item.released = tick_ = checker_->releases_->release(number_, attempt.address);
}

const CheckedObject* CheckedGroup::objectAround(const std::byte* address) {
  if (reinterpret_cast<uintptr_t>(address) < kLowestAddress) {
    return nullptr;
  }
  if (localMemory_.holds(address, 1)) {
    return &localMemory_;
  }
  if (lastFound_ == nullptr || !lastFound_->holds(address, 1)) {
    lastFound_ = checker_->objects_.around(address);
  }
  return lastFound_;
}

}  // namespace weft::platform
