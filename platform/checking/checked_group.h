#pragma once

#include <optional>

#include "platform/checking/checker.h"

namespace weft {

namespace platform {
class CheckedGroup;
}

struct CheckedItem {
  platform::CheckedGroup* group;
  uint32_t number;  ///< Its linear local id.
  uint32_t phase;
  /// Ticks, as `Releases` counts them.
  uint32_t acquired;
  uint32_t released;
};

namespace platform {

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

/// The work-group that a thread is running. Its barriers are in checked_group.cpp, what every access passes through in
/// accesses.cpp, and what only a suspect one does in faults.cpp.
class CheckedGroup {
 public:
  bool isRunning() const { return present_ != 0; }
  Checker& checker() const { return *checker_; }

  CheckedItem& enter(Checker& checker, const Checks::Entrance& entrance);
  void leave();
  void arrive(const CheckedItem& item, const CheckedSite& site, uint32_t fences);
  void meetSubGroup(CheckedItem& item);
  void acquire(CheckedItem& item, const std::byte* address);
  const CheckedObject* objectAround(const std::byte* address);

  /// As `Checks::access`.
  static bool access(CheckedItem* item, const CheckedSite* site, const CheckedObject* object, std::byte* address,
                     uint64_t bytes, const std::byte* stored, UnsetOrigin* origins);
  static void setQuickAccesses(Checks& checks);

  void judgeTexel(const CheckedItem& item, const CheckedSite& site, const ImageDescriptor* image, uint64_t sampler,
                  const double* coordinates);
  void reportUnset(const CheckedSite& use, UnsetOrigin origin);

 private:
  struct Barrier {
    const CheckedSite* site;
    uint32_t firstItem;
    uint64_t count = 0;
  };

  /// A read of local memory that had not been set. Its origin is its position, counted from 1.
  struct UnsetRead {
    const CheckedSite* site;
    CheckedObject object;
    const std::byte* address;
    uint64_t bytes;
    uint32_t item;
  };

  static constexpr UnsetOrigin kNeverSet = UINT32_MAX;

  void begin(Checker& checker, const Checks::Entrance& entrance);
  void prepareLocalMemory(const Checks::Entrance& entrance);
  void openBarrierIfAllWait();
  template <bool IsLocal, bool Writes, unsigned Components>
  static bool quickAccess(CheckedItem* item, const CheckedSite* site, const CheckedObject* object, std::byte* address,
                          const std::byte* stored, UnsetOrigin* origins);
  template <bool IsLocal, bool Writes, unsigned Components>
  bool passes(const CheckedItem& item, const CheckedSite& site, const CheckedObject& object, std::byte* address,
              const std::byte* stored, UnsetOrigin* origins);
  Touch touchOf(const CheckedItem& item, const CheckedSite& site) const {
    return {uint64_t{number_} << 32 | item.phase,
            uint64_t{tick_} << 32 | static_cast<uint32_t>((firstSite_ + site.number) * kMaxGroupSize + item.number)};
  }
  template <bool IsLocal>
  bool isOpen(const TouchSlot& earlier, const CheckedItem& item, uint32_t phase) const;
  bool judge(Attempt& attempt);
  bool settleObject(Attempt& attempt);
  void followOrigins(const Attempt& attempt);
  void release(const Attempt& attempt);
  template <bool IsLocal, bool Writes>
  void remember(const Attempt& attempt);

  void judgeRace(const Attempt& attempt, const Touch& earlier, bool wasWrite, bool isLocal);
  bool isOrderedByRelease(const Touch& earlier, const CheckedItem& later) const;
  UnsetOrigin noteUnsetRead(const Attempt& attempt);
  void judgeOutput(const Attempt& attempt);
  void reportDivergence(const Barrier& barrier);
  void reportOverrun(const Attempt& attempt);
  void reportReadOnly(const Attempt& attempt);
  void report(const Fault& fault, const Attempt& attempt, const std::function<void(Report&)>& addRival = nullptr);
  std::string describeItem(uint32_t item) const;

  Checker* checker_ = nullptr;
  uint64_t run_ = 0;
  CheckedCode code_{};
  uint32_t firstSite_ = 0;
  uint32_t number_ = 0;  ///< As a `Touch` has it.
  ShadowMemory* shadow_ = nullptr;
  uint32_t firstGroup_ = 0;
  uint32_t groups_ = 0;
  Size3 id_{};
  Size3 size_{};
  std::vector<CheckedItem> items_;
  uint64_t present_ = 0;

  uint64_t waiting_ = 0;
  std::vector<Barrier> barriers_;
  uint32_t fences_ = 0;
  const CheckedSite* lastBarrier_ = nullptr;
  /// Accesses of earlier phases are behind a barrier: any, or one with the flag for that memory.
  uint32_t barrierPhase_ = 0;
  uint32_t localPhase_ = 0;
  uint32_t globalPhase_ = 0;

  uint32_t tick_ = 0;
  uint32_t acquiredByAll_ = 0;
  std::vector<uint32_t> acquiredBySubGroup_;

  CheckedObject localMemory_{};
  std::unique_ptr<Cell[]> localCells_;
  uint64_t localCellCount_ = 0;
  std::vector<UnsetOrigin> localOrigins_;
  std::vector<UnsetRead> unsetReads_;
  const CheckedObject* lastFound_ = nullptr;
  std::optional<std::tuple<const CheckedSite*, uint32_t, const std::byte*>> lastRace_;
};

}  // namespace platform
}  // namespace weft
