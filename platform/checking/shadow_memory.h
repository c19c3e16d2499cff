#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>

#include "compiler/abi.h"

namespace weft::platform {

/// One access, as it is remembered.
struct Touch {
  uint64_t when = 0;  ///< The group, and then the phase.
  uint64_t who = 0;   ///< The tick, the site and the work-item.

  /// No other run of any group that shares the shadow memory has this number, and none has 0.
  uint32_t group() const { return when >> 32; }
  /// How many barriers, of the group or of its sub-group, the work-item had passed.
  uint32_t phase() const { return static_cast<uint32_t>(when); }
  /// The launch's count of releases, as the group last saw it.
  uint32_t tick() const { return who >> 32; }
  uint32_t site() const { return static_cast<uint32_t>(who) / kMaxGroupSize; }
  uint32_t item() const { return who % kMaxGroupSize; }
};

/// Holds a `Touch` for any thread. Two that write it at once are racing or reading, and either half of theirs will do.
class TouchSlot {
 public:
  uint64_t when() const { return when_.load(std::memory_order_acquire); }
  Touch load() const { return {when(), who_.load(std::memory_order_relaxed)}; }
  void store(const Touch& touch) {
    who_.store(touch.who, std::memory_order_relaxed);
    when_.store(touch.when, std::memory_order_release);
  }

 private:
  std::atomic<uint64_t> who_;
  std::atomic<uint64_t> when_;
};

/// What is remembered of one piece of memory: the last write, and the first read that no barrier has settled.
struct alignas(2 * sizeof(TouchSlot)) Cell {
  TouchSlot write;
  TouchSlot read;
};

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

  /// Null until `at` has been asked for a piece nearby.
  Cell* find(uintptr_t piece) const {
    const Directory* upper = root_[(piece >> (kPageBits + 2 * kDirectoryBits)) % root_.size()];
    const Pages* lower =
        upper != nullptr ? (*upper)[(piece >> (kPageBits + kDirectoryBits)) % upper->size()].load() : nullptr;
    Page* page = lower != nullptr ? (*lower)[(piece >> kPageBits) % lower->size()].load() : nullptr;
    return page != nullptr ? &(*page)[piece % page->size()] : nullptr;
  }

  /// Any thread may call it. Throws if the system refuses memory.
  Cell& at(uintptr_t piece) {
    Directory& upper = below(root_[(piece >> (kPageBits + 2 * kDirectoryBits)) % root_.size()]);
    Pages& lower = below(upper[(piece >> (kPageBits + kDirectoryBits)) % upper.size()]);
    Page& page = below(lower[(piece >> kPageBits) % lower.size()]);
    return page[piece % page.size()];
  }

 private:
  static constexpr unsigned kPageBits = 10;
  static constexpr unsigned kDirectoryBits = 13;

  template <typename Node>
  struct Link : std::atomic<Node*> {
    ~Link() { delete this->load(); }
  };
  template <typename Node>
  using Links = std::array<Link<Node>, size_t{1} << kDirectoryBits>;
  using Page = std::array<Cell, size_t{1} << kPageBits>;
  using Pages = Links<Page>;
  using Directory = Links<Pages>;

  template <typename Node>
  Node& below(Link<Node>& link) {
    Node* node = link.load(std::memory_order_acquire);
    return node != nullptr ? *node : grow(link);
  }

  template <typename Node>
  [[gnu::noinline]] Node& grow(Link<Node>& link) {
    auto fresh = std::make_unique<Node>();
    if (Node* other = nullptr; !link.compare_exchange_strong(other, fresh.get())) {
      return *other;
    }
    bytes_ += sizeof(Node);
    return *fresh.release();
  }

  Links<Directory> root_{};
  std::atomic<uint64_t> bytes_ = 0;
  uint32_t nextGroup_ = 1;
};

}  // namespace weft::platform
