#pragma once

#include <optional>

#include "platform/checking/checker.h"

namespace weft::platform {

/// The arguments of `Checks::access`.
struct Attempt {
  CheckedItem& item;
  const CheckedSite& site;
  const CheckedObject* object;
  std::byte* address;
  uint64_t bytes;
  const std::byte* stored;
  UnsetOrigin* origins;

  bool has(uint32_t flag) const { return (site.flags & flag) != 0; }
};

/// The work-group that a thread is running. Its barriers are in checked_group.cpp, what an access passes through in
/// accesses.cpp, and what only a suspect one does in faults.cpp.
class CheckedGroup : GroupRecord {
 public:
  /// Stands for every work-item of a group that the checker has had no memory for.
  static CheckedItem& starvedItem();

  /// Nothing can be thrown through a kernel. One whose checks are refused memory goes on without them, and then fails.
  static void unlessStarved(const CheckedItem& item, const auto& check) {
    if (item.group->localCells != nullptr) {
      auto& group = static_cast<CheckedGroup&>(*item.group);
      try {
        check(group);
      } catch (const std::exception&) {
        group.checker_->isStarved_ = true;
      }
    }
  }

  bool isRunning() const { return present_ != 0; }

  CheckedItem& enter(Checker& checker, const Checks::Entrance& entrance);
  void leave(const CheckedItem& /*item*/) {
    if (--present_ == waiting_ && waiting_ != 0) {
      openBarrier();
    }
  }
  void arrive(const CheckedItem& item, const CheckedSite& site, uint32_t fences);
  void joinMeeting(const CheckedItem& item, const CheckedSite& site) { meetings_[item.number] = &site; }
  void leaveMeeting(const CheckedItem& item);
  void acquire(CheckedItem& item, const std::byte* address);
  const CheckedObject* objectAround(const std::byte* address);

  /// As `Checks::access`.
  static bool access(CheckedItem& item, const CheckedSite& site, const CheckedObject* object, std::byte* address,
                     uint64_t bytes, const std::byte* stored, UnsetOrigin* origins);

  void judgeTexel(const CheckedItem& item, const CheckedSite& site, const ImageDescriptor* image, uint64_t sampler,
                  const double* coordinates);
  void reportUnset(const CheckedItem& item, const CheckedSite& use, UnsetOrigin origin);

 private:
  struct Barrier {
    const CheckedSite* site;
    uint64_t firstItem;
    uint64_t count = 0;
  };

  /// A read of local memory that had not been set. Its origin is its position, counted from 1.
  struct UnsetRead {
    const CheckedSite* site;
    CheckedObject object;
    const std::byte* address;
    uint64_t bytes;
    uint64_t item;
  };

  /// No memory is mapped just around null.
  static bool mayBeMapped(const std::byte* address) {
    constexpr uintptr_t kMargin = 1 << 16;
    return reinterpret_cast<uintptr_t>(address) + kMargin >= 2 * kMargin;
  }

  void begin(Checker& checker, const Checks::Entrance& entrance);
  void prepareLocalMemory(const Checks::Entrance& entrance, uint32_t number);
  void openBarrier();
  template <bool IsLocal>
  bool isOpen(const TouchSlot& earlier, const CheckedItem& item, Moment since) const;
  bool isOwnPlainWrite(const TouchSlot& write, const CheckedItem& item, Moment since) const;
  bool judge(Attempt& attempt);
  bool settleObject(Attempt& attempt);
  void followOrigins(const Attempt& attempt);
  void release(const Attempt& attempt);
  void setTick(uint32_t tick) { firstWho = Touch::whoOf(tick, firstSite_, 0); }
  template <bool IsLocal, bool Writes>
  void remember(const Attempt& attempt);

  void judgeRace(const Attempt& attempt, const Touch& earlier, bool wasWrite, bool isLocal);
  bool isOrderedByMeeting(const Touch& earlier, const CheckedItem& later) const;
  bool isOrderedByRelease(const Touch& earlier, const CheckedItem& later) const;
  UnsetOrigin noteUnsetRead(const Attempt& attempt);
  void judgeOutput(const Attempt& attempt);
  void reportDivergence(const Barrier& barrier);
  void reportOverrun(const Attempt& attempt);
  void reportReadOnly(const Attempt& attempt);
  void reportLackOfCells(const Attempt& attempt);
  void report(const Fault& fault, const Attempt& attempt, const std::function<void(Report&)>& addRival = nullptr);
  std::string describeItem(uint64_t item) const;

  Checker* checker_ = nullptr;
  CheckedCode code_{};
  uint32_t number_ = 0;  ///< As a `Touch` has it.
  uint32_t firstSite_ = 0;
  ShadowMemory* shadow_ = nullptr;
  Size3 id_{};
  Size3 size_{};
  std::vector<CheckedItem> items_;
  uint64_t present_ = 0;

  Moment latest_ = 0;  ///< Of any work-item.
  uint64_t waiting_ = 0;
  std::vector<Barrier> barriers_;
  std::vector<const CheckedSite*> meetings_;  ///< Where each work-item waits for others of its sub-group.
  uint32_t fences_ = 0;
  const CheckedSite* lastBarrier_ = nullptr;

  uint32_t acquiredByAny_ = 0;
  uint32_t acquiredByAll_ = 0;

  CheckedObject localMemory_{};
  std::unique_ptr<Cell[]> cellStore_;
  uint64_t localCellCount_ = 0;
  std::vector<UnsetOrigin> originStore_;
  std::vector<UnsetRead> unsetReads_;
  bool hasLackedCells_ = false;
  const CheckedObject* lastFound_ = nullptr;
  std::optional<std::tuple<const CheckedSite*, uint64_t, const std::byte*>> lastRace_;
};

}  // namespace weft::platform
