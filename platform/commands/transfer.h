#pragma once

// Every read, write, copy and fill, of buffers, images and shared memory alike, is one of these two.

#include <vector>

#include "compiler/abi.h"
#include "platform/commands/work.h"
#include "platform/memory/memory.h"

namespace weft::platform {

/// Where the rows of a box of bytes lie.
struct Region {
  std::byte* start = nullptr;
  size_t rowPitch = 0;
  size_t slicePitch = 0;
  Ref<Memory> memory;                 ///< Null for the host's own.
  std::shared_ptr<const void> owner;  ///< What else keeps the bytes alive.

  static Region at(const void* start) { return {static_cast<std::byte*>(const_cast<void*>(start))}; }
  static Region in(Memory& memory, size_t offset) { return {.start = memory.data() + offset, .memory = memory}; }

  std::byte* row(uint64_t y, uint64_t z) const { return start + y * rowPitch + z * slicePitch; }
  /// From the first byte of a box to its last.
  Extent hull(const Size3& box) const {
    return Extent::of(start, volume(box) == 0 ? 0 : row(box[1] - 1, box[2] - 1) + box[0] - start);
  }
};

/// Work on a box, measured in bytes, rows and slices. Each part is a piece of a long row, or several short rows.
class Transfer : public Work {
 public:
  Placement place(unsigned workers) final;
  void run(executors::Parts parts, executors::Workspace& workspace) final;
  std::optional<Span> span() const final;
  /// Outside any queue. The device's free workers take part, so each first touches the pages that it will use.
  void runWhole(const Device& device);

 protected:
  explicit Transfer(const Size3& box) : box_(box) {}

  bool touches(const Region& region, const Extent& memory) const { return region.hull(box_).overlaps(memory); }

  /// As the application would call it.
  virtual std::string_view direction() const { return name(); }

  /// `x` is a multiple of every pattern's size.
  virtual void runPiece(uint64_t x, uint64_t y, uint64_t z, size_t bytes) const = 0;

 private:
  void runPieces(uint64_t first, uint64_t end) const;
  uint64_t piecesPerRow() const;
  uint64_t piecesPerPart() const;
  uint64_t pieceCount() const { return piecesPerRow() * box_[1] * box_[2]; }

  Size3 box_;
};

class Copy final : public Transfer {
 public:
  Copy(Region from, Region to, const Size3& box) : Transfer(box), from_(std::move(from)), to_(std::move(to)) {}

  std::string_view name() const override { return "copy"; }
  bool mayUse(const Extent& memory) const override { return touches(from_, memory) || touches(to_, memory); }
  std::unique_ptr<Work> clone() const override { return std::make_unique<Copy>(*this); }

 private:
  void runPiece(uint64_t x, uint64_t y, uint64_t z, size_t bytes) const override;
  std::string_view direction() const override {
    return !from_.memory == !to_.memory ? name() : from_.memory ? "read" : "write";
  }

  Region from_;
  Region to_;
};

class Fill final : public Transfer {
 public:
  /// The size of `pattern` is a power of two, up to that of the largest type.
  Fill(std::vector<std::byte> pattern, Region to, const Size3& box)
      : Transfer(box), pattern_(std::move(pattern)), to_(std::move(to)) {}

  std::string_view name() const override { return "fill"; }
  bool mayUse(const Extent& memory) const override { return touches(to_, memory); }
  std::unique_ptr<Work> clone() const override { return std::make_unique<Fill>(*this); }

 private:
  void runPiece(uint64_t x, uint64_t y, uint64_t z, size_t bytes) const override;

  std::vector<std::byte> pattern_;
  Region to_;
};

/// Whether two boxes of the same size have a byte in common.
bool overlap(const Region& first, const Region& second, const Size3& box);

}  // namespace weft::platform
