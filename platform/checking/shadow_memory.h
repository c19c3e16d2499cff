#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>

#include "compiler/check_records.h"

namespace weft::platform {

/// A cell for each piece of global memory, by address, so that buffers that overlap share theirs. It is never cleared,
/// since the numbers of its groups tell a launch's touches from older ones.
class ShadowMemory {
 public:
  struct Lease {
    std::shared_ptr<ShadowMemory> memory;
    uint32_t firstGroup = 0;
    uint32_t groups = 0;
  };

  /// For one launch. Later ones get the same memory, whose pages are then there, until it has grown large.
  static Lease lease(uint64_t groups);

  static const CellDirectory& nowhere();
  const CellDirectory& root() const { return root_; }

  /// A cell is several times as large as its piece, so without a limit large buffers would get the program killed.
  static uint64_t limitBytes();

  /// Null beyond that limit. Any thread may call it. Throws if the system refuses memory.
  Cell* at(uintptr_t piece) {
    void* node = &root_;
    for (unsigned level = CellDirectory::kLevels; node != nullptr && level-- > 0;) {
      auto& links = static_cast<CellDirectory*>(node)->links;
      std::atomic<void*>& link = links[(piece >> CellDirectory::shiftAt(level)) % links.size()];
      node = link.load(std::memory_order_acquire);
      node = node != nowhere_ ? node : grow(link, level);
    }
    return node != nullptr ? &(*static_cast<Leaf*>(node))[piece % std::tuple_size_v<Leaf>] : nullptr;
  }

 private:
  using Leaf = std::array<Cell, size_t{1} << CellDirectory::kLeafBits>;

  struct EmptyDirectory : CellDirectory {
    explicit EmptyDirectory(const CellDirectory* target = &nowhere());
  };

  void* grow(std::atomic<void*>& link, unsigned level);

  const CellDirectory* const nowhere_ = &nowhere();
  EmptyDirectory root_;
  std::mutex growing_;
  std::deque<EmptyDirectory> directories_;
  std::deque<Leaf> leaves_;
  std::atomic<uint64_t> bytes_ = 0;
  uint32_t nextGroup_ = 1;
};

}  // namespace weft::platform
