// What a `CheckedGroup` does at every access, unless the kernel itself finds it plainly sound.

#include <cstring>
#include <utility>

#include "platform/checking/checked_group.h"

namespace weft::platform {

/// For an access that is not within the object that it was given. Returns false if that is an overrun.
bool CheckedGroup::settleObject(Attempt& attempt) {
  if (attempt.object == nullptr || attempt.has(CheckedSite::kGuessed)) {
    const CheckedObject* other = objectAround(attempt.address);
    attempt.object = other != nullptr ? other : attempt.object;
  }
  if (attempt.object == nullptr && !mayBeMapped(attempt.address)) {
    static constexpr CheckedObject kNull{.name = "a null pointer"};
    attempt.object = &kNull;
  }
  return attempt.object == nullptr || attempt.object->holds(attempt.address, attempt.bytes);
}

/// A component is unset only if no part of it is set, since a word may hold a structure with its padding.
inline void CheckedGroup::followOrigins(const Attempt& attempt) {
  const uint64_t shift = code_.componentShift;
  const uint64_t offset = attempt.address - localMemory_.begin;
  UnsetOrigin* const origins = localOrigins;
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

/// Whether a touch is another work-item's, of this launch, and not behind the barrier that opened at `since`.
template <bool IsLocal>
inline bool CheckedGroup::isOpen(const TouchSlot& earlier, const CheckedItem& item, Moment since) const {
  const Touch touch = earlier.load();
  return touch.group() == number_ ? touch.when >= since && touch.item() != item.number
                                  : !IsLocal && touch.when - launchStart < launchLength;
}

bool CheckedGroup::isOwnPlainWrite(const TouchSlot& write, const CheckedItem& item, Moment since) const {
  const Touch touch = write.load();
  return touch.group() == number_ && touch.when >= since && touch.item() == item.number &&
         (checker_->siteOf(touch).flags & CheckedSite::kAtomic) == 0;
}

template <bool IsLocal, bool Writes>
inline void CheckedGroup::remember(const Attempt& attempt) {
  const CheckedItem& item = attempt.item;
  const Touch touch{item.now, firstWho + Touch::whoOf(0, attempt.site.number, item.number)};
  const Moment lastFence = IsLocal ? lastLocalFence : lastGlobalFence;
  const uint64_t shift = IsLocal ? code_.localShift : code_.globalShift;
  const uintptr_t start = IsLocal ? attempt.address - localMemory_.begin : reinterpret_cast<uintptr_t>(attempt.address);
  const auto forEachCell = [&](const auto& action) {
    for (uintptr_t piece = start >> shift; piece <= (start + attempt.bytes - 1) >> shift; ++piece) {
      if (Cell* cell = IsLocal ? &localCells[localCellOf(piece)] : shadow_->at(piece)) {
        action(*cell);
      } else if (!std::exchange(hasLackedCells_, true)) {
        reportLackOfCells(attempt);
      }
    }
  };
  forEachCell([&](Cell& cell) {
    if (isOpen<IsLocal>(cell.write, item, lastFence)) [[unlikely]] {
      judgeRace(attempt, cell.write.load(), true, IsLocal);
    }
    if (Writes && isOpen<IsLocal>(cell.read, item, lastFence)) [[unlikely]] {
      judgeRace(attempt, cell.read.load(), false, IsLocal);
    } else if (!Writes && !isOpen<IsLocal>(cell.read, item, lastOpening)) {
      cell.read.store(touch);
    }
  });
  if constexpr (Writes) {
    if (!IsLocal && attempt.stored != nullptr && !attempt.has(CheckedSite::kAtomic)) {
      // Another thread that finds the write must find its value too, to tell whether it writes the same.
      std::memcpy(attempt.address, attempt.stored, attempt.bytes);
    }
    forEachCell([&](Cell& cell) {
      // Clearing a counter races with the others' updates, even once it is followed by one's own.
      if (!attempt.has(CheckedSite::kAtomic) || !isOwnPlainWrite(cell.write, item, lastFence)) {
        cell.write.store(touch);
      }
    });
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

bool CheckedGroup::access(CheckedItem& item, const CheckedSite& site, const CheckedObject* object, std::byte* address,
                          uint64_t bytes, const std::byte* stored, UnsetOrigin* origins) {
  std::optional<bool> isAllowed;
  unlessStarved(item, [&](CheckedGroup& group) {
    Attempt attempt{item, site, object, address, bytes, stored, origins};
    isAllowed = group.judge(attempt);
  });
  return isAllowed ? *isAllowed : object == nullptr || object->holds(address, bytes);
}

}  // namespace weft::platform
