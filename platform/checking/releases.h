#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace weft::platform {

/// What the locks and flags of one launch have ordered. Every atomic write is taken for a release, and gets the next
/// *tick*. An access is ordered before another work-item's if its own has released since, and the other has acquired
/// a later tick. That holds wherever OpenCL's memory model orders the two, and in a few cases besides.
class Releases {
 public:
  uint32_t now() const { return count_.load(std::memory_order_relaxed); }

  /// Before the write is made. Returns its tick.
  uint32_t release(uint32_t group, const void* address) {
    const uint32_t tick = count_.fetch_add(1, std::memory_order_relaxed) + 1;
    raise(byGroup_[group % kSlots], tick);
    raise(byAddress_[slotOf(address)], tick);
    return tick;
  }

  uint32_t latestOf(uint32_t group) const { return byGroup_[group % kSlots]; }
  uint32_t latestAt(const void* address) const { return byAddress_[slotOf(address)]; }

 private:
  /// Groups or addresses that share one only seem to order more.
  static constexpr size_t kSlots = 1021;

  static size_t slotOf(const void* address) { return reinterpret_cast<uintptr_t>(address) / sizeof(uint64_t) % kSlots; }

  static void raise(std::atomic<uint32_t>& slot, uint32_t tick) {
    for (uint32_t old = slot; old < tick && !slot.compare_exchange_weak(old, tick);) {
    }
  }

  std::atomic<uint32_t> count_ = 0;
  std::array<std::atomic<uint32_t>, kSlots> byGroup_{};
  std::array<std::atomic<uint32_t>, kSlots> byAddress_{};
};

}  // namespace weft::platform
