#pragma once

#include <cstdint>
#include <vector>

#include "compiler/checks.h"

namespace weft::platform {

/// Who has read and written each piece of memory since a group's last barrier.
class AccessHistory {
 public:
  struct Access {
    const CheckedSite* site = nullptr;  ///< Null if there has been none.
    uint32_t item = 0;
    uint32_t subGroupBarriers = 0;  ///< How many its work-item had passed.
  };

  struct Entry {
    uintptr_t piece = 0;
    uint64_t era = 0;
    Access write;
    /// By two different work-items, so that one of them is not the next writer.
    Access read;
    Access otherRead;
  };

  /// Valid until the next call.
  Entry& at(uintptr_t piece) {
    Entry* entry = find(piece);
    if (entry->era != era_) {
      if (++used_ > entries_.size() / 2) {
        grow();
        entry = find(piece);
      }
      *entry = {.piece = piece, .era = era_};
    }
    return *entry;
  }

  /// Takes no time: entries of an earlier era count as free.
  void forget() {
    ++era_;
    used_ = 0;
  }

 private:
  Entry* find(uintptr_t piece) {
    // Neighbouring pieces stay neighbours in the table, a short run at a time.
    constexpr unsigned kRunBits = 4;
    constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;
    const size_t last = entries_.size() - 1;
    size_t index = (piece + ((piece >> kRunBits) * kMixer >> 32 << kRunBits)) & last;
    while (entries_[index].era == era_ && entries_[index].piece != piece) {
      index = (index + (1 << kRunBits) + 1) & last;
    }
    return &entries_[index];
  }

  void grow() {
    std::vector<Entry> old(2 * entries_.size());
    old.swap(entries_);
    for (const Entry& entry : old) {
      if (entry.era == era_) {
        *find(entry.piece) = entry;
      }
    }
  }

  std::vector<Entry> entries_ = std::vector<Entry>(1024);
  uint64_t era_ = 1;
  size_t used_ = 0;
};

}  // namespace weft::platform
