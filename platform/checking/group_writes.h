#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "compiler/checks.h"

namespace weft::platform {

/// Who last wrote each piece of one buffer during a launch. No barrier orders the writes of two groups.
class GroupWrites {
 public:
  struct Write {
    const CheckedSite* site;  ///< Null if there has been none.
    uint64_t workItem;        ///< Its group's number times `kMaxGroupSize`, plus its own in the group.
    uint32_t value;           ///< Memory cannot tell it, since a write is noted before it is made.
  };

  /// Only the pages that are used take memory. If the system refuses them, nothing is remembered.
  explicit GroupWrites(uint64_t bytes) : writes_(static_cast<Write*>(std::calloc(bytes, sizeof(Write)))) {}

  /// Returns the write before this one. Any thread may call it.
  Write exchange(uint64_t piece, const Write& write) const {
    if (!writes_) {
      return {};
    }
    Write& last = writes_.get()[piece];
    // Whoever finds a site also finds a work-item and a value.
    const Write before{std::atomic_ref(last.site).load(std::memory_order_acquire),
                       std::atomic_ref(last.workItem).load(std::memory_order_relaxed),
                       std::atomic_ref(last.value).load(std::memory_order_relaxed)};
    std::atomic_ref(last.value).store(write.value, std::memory_order_relaxed);
    std::atomic_ref(last.workItem).store(write.workItem, std::memory_order_relaxed);
    std::atomic_ref(last.site).store(write.site, std::memory_order_release);
    return before;
  }

 private:
  struct Free {
    void operator()(Write* writes) const { std::free(writes); }
  };

  std::unique_ptr<Write, Free> writes_;
};

}  // namespace weft::platform
