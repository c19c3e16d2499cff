#include "platform/checking/checked_group.h"

#include <cstring>

namespace weft::platform {
namespace {

/// No memory is mapped below this, so a smaller number is no pointer.
constexpr uintptr_t kLowestAddress = 1 << 16;

void copyValue(std::byte* to, const std::byte* from, uint64_t bytes) {
  if (bytes == sizeof(uint32_t)) {
    std::memcpy(to, from, sizeof(uint32_t));
  } else if (bytes == sizeof(uint64_t)) {
    std::memcpy(to, from, sizeof(uint64_t));
  } else {
    std::memcpy(to, from, bytes);
  }
}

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
  number_ = checker.shadow_.firstGroup + ((id_[2] * counts[1] + id_[1]) * counts[0] + id_[0]) % checker.shadow_.groups;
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

/// For an access that is not within the object that it was given. Returns false if that is an overrun.
bool CheckedGroup::settleObject(Attempt& attempt) {
  if (attempt.object == nullptr || attempt.has(CheckedSite::kGuessed)) {
    const CheckedObject* other = objectAround(attempt.address);
    attempt.object = other != nullptr ? other : attempt.object;
  }
  return attempt.object == nullptr || attempt.object->holds(attempt.address, attempt.bytes);
}

/// A component is unset only if no part of it is set, since a word may hold a structure with its padding.
inline void CheckedGroup::followOrigins(const Attempt& attempt) {
  const uint64_t shift = code_.componentShift;
  const uint64_t offset = attempt.address - localMemory_.begin;
  UnsetOrigin* const origins = localOrigins_.data();
  if (attempt.origins == nullptr) {
    std::fill(origins + (offset >> shift), origins + ((offset + attempt.bytes - 1) >> shift) + 1, 0);
    return;
  }
  const uint32_t components = attempt.site.components;
  const uint32_t componentBytes = static_cast<uint32_t>(attempt.bytes) / components;
  for (uint32_t component = 0; component < components; ++component) {
    UnsetOrigin* const first = origins + ((offset + component * componentBytes) >> shift);
    UnsetOrigin* const last = origins + ((offset + (component + 1) * componentBytes - 1) >> shift);
    UnsetOrigin written = attempt.origins[component];
    if (attempt.has(CheckedSite::kReads)) {
      UnsetOrigin read = first == last ? *first : *std::min_element(first, last + 1);
      read = read == kNeverSet ? noteUnsetRead(attempt) : read;
      attempt.origins[component] = read;
      written = attempt.has(CheckedSite::kReplaces) ? written : std::max(written, read);
    }
    if (attempt.has(CheckedSite::kWrites)) {
      *first = written;
      std::fill(first + 1, last + 1, written);
    }
  }
}

template <bool IsLocal, bool Writes>
inline void CheckedGroup::remember(const Attempt& attempt) {
  const CheckedItem& item = attempt.item;
  const Touch touch{uint64_t{number_} << 32 |
                        std::min<uint64_t>(firstSite_ + attempt.site.number, Touch::kSiteLimit - 1) * kMaxGroupSize |
                        item.number,
                    uint64_t{tick_} << 32 | item.phase};
  const ShadowMemory::Lease& lease = checker_->shadow_;
  // Whether it is another work-item's, of this launch, and not behind a barrier of `phase`.
  const auto isOpen = [&](const Touch& earlier, uint32_t phase) {
    return earlier.group() == number_ ? earlier.phase() >= phase && earlier.item() != item.number
                                      : !IsLocal && earlier.group() - lease.firstGroup < lease.groups;
  };
  const uint32_t fencedPhase = IsLocal ? localPhase_ : globalPhase_;
  const uint64_t shift = IsLocal ? code_.localShift : code_.globalShift;
  const uintptr_t start = IsLocal ? attempt.address - localMemory_.begin : reinterpret_cast<uintptr_t>(attempt.address);
  const auto forEachCell = [&](const auto& action) {
    for (uintptr_t piece = start >> shift; piece <= (start + attempt.bytes - 1) >> shift; ++piece) {
      action(IsLocal ? localCells_[piece] : lease.memory->at(piece));
    }
  };
  forEachCell([&](Cell& cell) {
    if (const Touch write = cell.write.load(); isOpen(write, fencedPhase)) [[unlikely]] {
      judgeRace(attempt, write, true, IsLocal);
    }
    const Touch read = cell.read.load();
    if (Writes && isOpen(read, fencedPhase)) [[unlikely]] {
      judgeRace(attempt, read, false, IsLocal);
    } else if (!Writes && !isOpen(read, barrierPhase_)) {
      cell.read.store(touch);
    }
  });
  if constexpr (Writes) {
    // Another thread that finds this write must find its value too, to tell whether it writes the same.
    if (!IsLocal && attempt.stored != nullptr && !attempt.has(CheckedSite::kAtomic)) {
      copyValue(attempt.address, attempt.stored, attempt.bytes);
    }
    forEachCell([&](Cell& cell) { cell.write.store(touch); });
  }
}

bool CheckedGroup::judge(Attempt attempt) {
  const bool writes = attempt.has(CheckedSite::kWrites);
  const bool isWithin = attempt.bytes == 0 ||
                        (attempt.object != nullptr && attempt.object->holds(attempt.address, attempt.bytes)) ||
                        settleObject(attempt);
  const uint64_t flags = isWithin && attempt.object != nullptr && attempt.bytes != 0 ? attempt.object->flags : 0;
  if ((flags & CheckedObject::kLocal) != 0) {
    followOrigins(attempt);
    if (!attempt.has(CheckedSite::kInternal)) {
      writes ? remember<true, true>(attempt) : remember<true, false>(attempt);
    }
  } else {
    if (!isWithin) {
      reportOverrun(attempt);
    } else if (writes && (flags & CheckedObject::kReadOnly) != 0) {
      reportReadOnly(attempt);
    }
    if (attempt.origins != nullptr) {
      judgeOutput(attempt);
    }
    if ((flags & CheckedObject::kShared) != 0) {
      writes ? remember<false, true>(attempt) : remember<false, false>(attempt);
    }
  }
  if (attempt.has(CheckedSite::kReleases)) {
    release(attempt);
  }
  return isWithin;
}

}  // namespace weft::platform
