// What a `CheckedGroup` does at every access, and so what a checked kernel spends its time on.

#include <cstring>
#include <utility>

#include "platform/checking/checked_group.h"

namespace weft::platform {
namespace {

/// Another thread that finds a write must find its value too, to tell whether it writes the same.
void writeEarly(std::byte* to, const std::byte* from, uint64_t bytes) {
  if (bytes == sizeof(uint32_t)) {
    std::memcpy(to, from, sizeof(uint32_t));
  } else if (bytes == sizeof(uint64_t)) {
    std::memcpy(to, from, sizeof(uint64_t));
  } else {
    std::memcpy(to, from, bytes);
  }
}

}  // namespace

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

/// Whether a touch is another work-item's, of this launch, and not behind the barrier that began `phase`.
template <bool IsLocal>
inline bool CheckedGroup::isOpen(const TouchSlot& earlier, const CheckedItem& item, uint32_t phase) const {
  const Touch touch{earlier.when()};
  return touch.group() == number_ ? touch.phase() >= phase && earlier.load().item() != item.number
                                  : !IsLocal && touch.group() - firstGroup_ < groups_;
}

template <bool IsLocal, bool Writes>
inline void CheckedGroup::remember(const Attempt& attempt) {
  const CheckedItem& item = attempt.item;
  const Touch touch = touchOf(item, attempt.site);
  const uint32_t fencedPhase = IsLocal ? localPhase_ : globalPhase_;
  const uint64_t shift = IsLocal ? code_.localShift : code_.globalShift;
  const uintptr_t start = IsLocal ? attempt.address - localMemory_.begin : reinterpret_cast<uintptr_t>(attempt.address);
  const auto forEachCell = [&](const auto& action) {
    for (uintptr_t piece = start >> shift; piece <= (start + attempt.bytes - 1) >> shift; ++piece) {
      action(IsLocal ? localCells_[piece] : shadow_->at(piece));
    }
  };
  forEachCell([&](Cell& cell) {
    if (isOpen<IsLocal>(cell.write, item, fencedPhase)) [[unlikely]] {
      judgeRace(attempt, cell.write.load(), true, IsLocal);
    }
    if (Writes && isOpen<IsLocal>(cell.read, item, fencedPhase)) [[unlikely]] {
      judgeRace(attempt, cell.read.load(), false, IsLocal);
    } else if (!Writes && !isOpen<IsLocal>(cell.read, item, barrierPhase_)) {
      cell.read.store(touch);
    }
  });
  if constexpr (Writes) {
    if (!IsLocal && attempt.stored != nullptr && !attempt.has(CheckedSite::kAtomic)) {
      writeEarly(attempt.address, attempt.stored, attempt.bytes);
    }
    forEachCell([&](Cell& cell) { cell.write.store(touch); });
  }
}

bool CheckedGroup::judge(Attempt& attempt) {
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

bool CheckedGroup::access(CheckedItem* item, const CheckedSite* site, const CheckedObject* object, std::byte* address,
                          uint64_t bytes, const std::byte* stored, UnsetOrigin* origins) {
  try {
    if (item != nullptr) {
      Attempt attempt{*item, *site, object, address, bytes, stored, origins};
      return item->group->judge(attempt);
    }
  } catch (const std::exception&) {
    item->group->checker_->isStarved_ = true;
  }
  return object == nullptr || object->holds(address, bytes);
}

/// Does what `judge` would for an access that is plainly sound. For any other it changes nothing, and returns false.
template <bool IsLocal, bool Writes, unsigned Components>
[[gnu::always_inline]] inline bool CheckedGroup::passes(const CheckedItem& item, const CheckedSite& site,
                                                        const CheckedObject& object, std::byte* address,
                                                        const std::byte* stored, UnsetOrigin* origins) {
  constexpr uint64_t kFlags = CheckedObject::kShared | (IsLocal ? uint64_t{CheckedObject::kLocal} : 0);
  const uint64_t offset = address - localMemory_.begin;
  Cell* const cell = IsLocal ? localCells_.get() + (offset >> code_.localShift)
                             : shadow_->find(reinterpret_cast<uintptr_t>(address) >> code_.globalShift);
  const uint32_t fencedPhase = IsLocal ? localPhase_ : globalPhase_;
  if (!object.holds(address, site.bytes) || object.flags != kFlags || cell == nullptr ||
      isOpen<IsLocal>(cell->write, item, fencedPhase) || (Writes && isOpen<IsLocal>(cell->read, item, fencedPhase))) {
    return false;
  }
  using Origins = std::array<UnsetOrigin, Components>;
  auto* const remembered = IsLocal ? localOrigins_.data() + (offset >> code_.componentShift) : nullptr;
  Origins moved{};
  if (const UnsetOrigin* from = Writes ? origins : remembered) {
    std::memcpy(moved.data(), from, sizeof moved);
  }
  if (IsLocal ? !Writes && std::ranges::count(moved, kNeverSet) != 0 : moved != Origins{}) {
    return false;
  }
  if constexpr (IsLocal) {
    std::memcpy(Writes ? remembered : origins, moved.data(), sizeof moved);
  } else if constexpr (Writes) {
    writeEarly(address, stored, site.bytes);
  }
  if (Writes || !isOpen<IsLocal>(cell->read, item, barrierPhase_)) {
    (Writes ? cell->write : cell->read).store(touchOf(item, site));
  }
  return true;
}

template <bool IsLocal, bool Writes, unsigned Components>
bool CheckedGroup::quickAccess(CheckedItem* item, const CheckedSite* site, const CheckedObject* object,
                               std::byte* address, const std::byte* stored, UnsetOrigin* origins) {
  return (item != nullptr && object != nullptr &&
          item->group->passes<IsLocal, Writes, Components>(*item, *site, *object, address, stored, origins)) ||
         access(item, site, object, address, site->bytes, stored, origins);
}

void CheckedGroup::setQuickAccesses(Checks& checks) {
  [&]<size_t... Index>(std::index_sequence<Index...>) {
    constexpr unsigned kMost = Checks::kMostQuickComponents;
    ((checks.quickAccess[Checks::quickIndex(Index / kMost / 2, Index / kMost % 2, Index % kMost + 1)] =
          quickAccess<Index / kMost / 2, Index / kMost % 2, Index % kMost + 1>),
     ...);
  }(std::make_index_sequence<Checks::kQuickAccesses>());
}

}  // namespace weft::platform
