#include "platform/checking/checked_group.h"

namespace weft::platform {

CheckedItem& CheckedGroup::starvedItem() {
  static GroupRecord group{.globalCells = &ShadowMemory::nowhere(), .nowhere = &ShadowMemory::nowhere()};
  static CheckedItem item{&group};
  return item;
}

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
  globalCells = &shadow_->root();
  nowhere = &ShadowMemory::nowhere();
  const uint32_t firstGroup = checker.shadow_.firstGroup;
  const uint32_t groups = checker.shadow_.groups;
  launchStart = startOfGroup(firstGroup);
  launchLength = startOfGroup(groups);
  const uint32_t number = firstGroup + ((id_[2] * counts[1] + id_[1]) * counts[0] + id_[0]) % groups;
  prepareLocalMemory(entrance, number);
  number_ = number;
  latest_ = lastOpening = lastLocalFence = lastGlobalFence = startOfGroup(number);
  items_.resize(volume(size_));
  for (uint32_t item = 0; item < items_.size(); ++item) {
    items_[item] = {.group = this, .now = lastOpening, .number = item};
  }
  meetings_.resize(items_.size());
  barriers_.reserve(items_.size());
  acquiredByAny_ = acquiredByAll_ = 0;
  setTick(checker.releases_->now());
  hasLackedCells_ = false;
  lastFound_ = nullptr;
  lastRace_.reset();
  present_ = items_.size();
}

void CheckedGroup::prepareLocalMemory(const Checks::Entrance& entrance, uint32_t number) {
  const uint64_t bytes = entrance.localArenaBytes;
  localMemory_ = {entrance.localArena, bytes, CheckedObject::kLocal | CheckedObject::kShared, "local memory"};
  originStore_.assign((bytes >> code_.componentShift) + 1, kNeverSet);
  localOrigins = originStore_.data();
  unsetReads_.clear();
  // Cells that groups with lower numbers have left look as if they were behind a barrier.
  if (const uint64_t count = localCellOf(bytes >> code_.localShift) + 1; number <= number_ || count > localCellCount_) {
    cellStore_ = std::make_unique<Cell[]>(count);
    localCells = cellStore_.get();
    localCellCount_ = count;
  }
}

void CheckedGroup::arrive(const CheckedItem& item, const CheckedSite& site, uint32_t fences) {
  auto barrier = barriers_.begin();
  while (barrier != barriers_.end() && barrier->site != &site) {
    ++barrier;
  }
  ++(barrier != barriers_.end() ? *barrier : barriers_.emplace_back(Barrier{&site, item.number})).count;
  fences_ |= fences;
  if (++waiting_ == present_) {
    openBarrier();
  }
}

void CheckedGroup::openBarrier() {
  lastOpening = ++latest_;
  acquiredByAll_ = acquiredByAny_;
  for (CheckedItem& item : items_) {
    item.now = lastOpening;
  }
  lastLocalFence = (fences_ & kLocalFence) != 0 ? lastOpening : lastLocalFence;
  lastGlobalFence = (fences_ & kGlobalFence) != 0 ? lastOpening : lastGlobalFence;
  lastBarrier_ = barriers_.front().site;
  waiting_ = fences_ = 0;
  for (; !barriers_.empty(); barriers_.pop_back()) {
    if (barriers_.back().count != items_.size()) {
      reportDivergence(barriers_.back());
    }
  }
}

/// The first to leave does so for all that have come to the same place, which may be only part of the sub-group.
void CheckedGroup::leaveMeeting(const CheckedItem& item) {
  const CheckedSite* site = meetings_[item.number];
  if (site == nullptr) {
    return;
  }
  const uint64_t first = item.number - item.number % checker_->subGroupSize_;
  const auto lanes =
      std::span(items_).subspan(first, std::min<uint64_t>(checker_->subGroupSize_, items_.size() - first));
  uint32_t acquired = 0;
  for (const CheckedItem& each : lanes) {
    acquired = std::max(acquired, meetings_[each.number] == site ? each.acquired : 0);
  }
  ++latest_;
  for (CheckedItem& each : lanes) {
    if (meetings_[each.number] == site) {
      meetings_[each.number] = nullptr;
      each.now = latest_;
      each.acquired = acquired;
    }
  }
}

void CheckedGroup::acquire(CheckedItem& item, const std::byte* address) {
  item.acquired = std::max(item.acquired, checker_->releases_->latestAt(address));
  acquiredByAny_ = std::max(acquiredByAny_, item.acquired);
}

void CheckedGroup::release(const Attempt& attempt) {
  attempt.item.released = checker_->releases_->release(number_, attempt.address);
  setTick(attempt.item.released);
}

const CheckedObject* CheckedGroup::objectAround(const std::byte* address) {
  if (!mayBeMapped(address)) {
    return nullptr;
  }
  if (localMemory_.holds(address, 1)) {
    return &localMemory_;
  }
  if (lastFound_ == nullptr || !lastFound_->holds(address, 1)) {
    lastFound_ = checker_->objects_->around(address);
  }
  return lastFound_;
}

}  // namespace weft::platform
