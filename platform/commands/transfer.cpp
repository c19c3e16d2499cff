#include "platform/commands/transfer.h"

#include <algorithm>
#include <cstring>

namespace weft::platform {
namespace {

using executors::divideUp;

constexpr uint64_t kPieceBytes = uint64_t{256} << 10;
/// Handing less than this to a worker would take longer than moving it.
constexpr uint64_t kAtOnceBytes = uint64_t{32} << 10;
/// A program that has not launched anything yet has no workers, and starting some takes as long as moving this.
constexpr uint64_t kWorthWakingBytes = uint64_t{4} << 20;

}  // namespace

uint64_t Transfer::piecesPerRow() const { return divideUp(box_[0], kPieceBytes); }

uint64_t Transfer::piecesPerPart() const { return std::max<uint64_t>(1, kPieceBytes / std::max<uint64_t>(1, box_[0])); }

std::optional<Span> Transfer::span() const {
  return Span{.kind = Span::Kind::Transfer, .name = direction(), .bytes = volume(box_)};
}

Placement Transfer::place(unsigned workers) {
  if (volume(box_) <= kAtOnceBytes) {
    return AtOnce{};
  }
  return executors::Partition{.parts = divideUp(pieceCount(), piecesPerPart()), .width = workers};
}

void Transfer::runWhole(const Device& device) {
  if (volume(box_) < kWorthWakingBytes) {
    runPieces(0, pieceCount());
  } else {
    device.pool().runNow(*this, std::get<executors::Partition>(place(device.computeUnits())));
  }
}

void Transfer::run(executors::Parts parts, executors::Workspace& /*workspace*/) {
  runPieces(parts.first * piecesPerPart(), std::min(parts.end * piecesPerPart(), pieceCount()));
}

void Transfer::runPieces(uint64_t first, uint64_t end) const {
  for (uint64_t piece = first; piece < end; ++piece) {
    const uint64_t x = piece % piecesPerRow() * kPieceBytes;
    const uint64_t row = piece / piecesPerRow();
    runPiece(x, row % box_[1], row / box_[1], std::min(kPieceBytes, box_[0] - x));
  }
}

void Copy::runPiece(uint64_t x, uint64_t y, uint64_t z, size_t bytes) const {
  // A buffer over host memory may be read into that same memory.
  std::memmove(to_.row(y, z) + x, from_.row(y, z) + x, bytes);
}

void Fill::runPiece(uint64_t x, uint64_t y, uint64_t z, size_t bytes) const {
  std::byte* start = to_.row(y, z) + x;
  if (std::ranges::all_of(pattern_, [&](std::byte byte) { return byte == pattern_.front(); })) {
    std::memset(start, std::to_integer<int>(pattern_.front()), bytes);
    return;
  }
  constexpr size_t kStaysInCache = 8192;
  std::ranges::copy(pattern_, start);
  for (size_t done = pattern_.size(); done < bytes;) {
    const size_t step = std::min({done, bytes - done, kStaysInCache});
    std::memcpy(start + done, start, step);
    done += step;
  }
}

bool overlap(const Region& first, const Region& second, const Size3& box) {
  const uint64_t rows = box[1] * box[2];
  const auto rowOf = [&](const Region& region, uint64_t row) {
    return Extent::of(region.row(row % box[1], row / box[1]), box[0]);
  };
  if (!first.hull(box).overlaps(second.hull(box))) {
    return false;
  }
  // Both have their rows in order of address, so they can be walked as in a merge.
  for (uint64_t left = 0, right = 0; left < rows && right < rows;) {
    if (rowOf(first, left).overlaps(rowOf(second, right))) {
      return true;
    }
    ++(rowOf(first, left).first < rowOf(second, right).first ? left : right);
  }
  return false;
}

}  // namespace weft::platform
