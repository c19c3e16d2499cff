#pragma once

// The checker's records of accesses. A full variant reads and updates them itself where an access is plainly sound.

#include <atomic>

#include "compiler/checks.h"

namespace weft {

/// A group, and below that the number of the last barrier, of the group or of its sub-group, that a work-item passed.
using Moment = uint64_t;

constexpr Moment startOfGroup(uint32_t group) { return uint64_t{group} << 32; }

/// One access, as it is remembered.
struct Touch {
  Moment when = 0;
  uint64_t who = 0;

  static constexpr uint64_t whoOf(uint64_t tick, uint64_t site, uint64_t item) {
    return (tick << 32) + site * kMaxGroupSize + item;
  }

  /// No other run of any group that shares the shadow memory has this number, and none has 0.
  uint32_t group() const { return when >> 32; }
  /// The launch's count of releases, as the group last saw it.
  uint32_t tick() const { return who >> 32; }
  uint32_t site() const { return static_cast<uint32_t>(who) / kMaxGroupSize; }
  uint32_t item() const { return who % kMaxGroupSize; }
};

/// Holds a `Touch` for any thread. Two that write it at once are racing or reading, and either half of theirs will do.
struct TouchSlot {
  std::atomic<Moment> when;
  std::atomic<uint64_t> who;

  Touch load() const { return {when.load(std::memory_order_acquire), who.load(std::memory_order_relaxed)}; }
  void store(const Touch& touch) {
    who.store(touch.who, std::memory_order_relaxed);
    when.store(touch.when, std::memory_order_release);
  }
};

/// What is remembered of one piece of memory: the last write, and the first read that no barrier has settled.
struct alignas(2 * sizeof(TouchSlot)) Cell {
  TouchSlot write;
  TouchSlot read;
};

/// The cells of local memory have a gap after every so many. Otherwise accesses that lie a power of two apart would
/// compete for one set of the cache.
inline constexpr uint64_t kLocalCellsInRow = 64;

constexpr uint64_t localCellOf(uint64_t piece) { return piece + piece / kLocalCellsInRow; }

/// A node of the tree that has the cells of global memory in its leaves, as a page table has pages.
struct CellDirectory {
  static constexpr unsigned kLevels = 3;
  static constexpr unsigned kLinkBits = 13;
  static constexpr unsigned kLeafBits = 10;

  /// Which bits of a piece's number choose the link. Level 0 leads to leaves.
  static constexpr unsigned shiftAt(unsigned level) { return kLeafBits + level * kLinkBits; }

  std::array<std::atomic<void*>, size_t{1} << kLinkBits> links;
};

/// The origin of local memory that nothing has written.
inline constexpr UnsetOrigin kNeverSet = UINT32_MAX;

/// Of the group that a thread is running. One that the checker has had no memory for has no cells.
struct GroupRecord {
  Cell* localCells;
  UnsetOrigin* localOrigins;  ///< One for each component of the local arena.
  const CellDirectory* globalCells;
  /// Where the links lead that have no node yet, its own too. So only the end of a walk needs a test.
  const CellDirectory* nowhere;
  Moment launchStart;
  Moment launchLength;
  /// Earlier accesses are behind a barrier: any, or one with the flag for that memory.
  Moment lastOpening;
  Moment lastLocalFence;
  Moment lastGlobalFence;
  uint64_t firstWho;  ///< With the latest tick, and the number of the variant's first site.
};

struct CheckedItem {
  GroupRecord* group;
  Moment now;
  uint64_t number;  ///< Its linear local id.
  /// Ticks.
  uint32_t acquired;
  uint32_t released;
};

}  // namespace weft
