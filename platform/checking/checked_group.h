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

/// The work-group that a thread is running. What every access passes through is in checked_group.cpp, and what only a
/// suspect one does in faults.cpp.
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

  /// Returns whether the access may be made.
  bool judge(Attempt attempt);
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
