#pragma once

// The limits that docs/limits.md states. They are the same under every executor.

#include <cstddef>
#include <cstdint>

namespace weft::platform {

inline constexpr uint64_t kLocalMemoryBytes = uint64_t{512} << 10;
inline constexpr uint64_t kPrivateBytesPerItem = uint64_t{64} << 20;
inline constexpr uint64_t kPrivateBytesPerGroup = uint64_t{1} << 30;
inline constexpr uint64_t kMaxWorkItems = uint64_t{1} << 62;

inline constexpr size_t kMaxImageSide = 32768;
inline constexpr size_t kMaxVolumeSide = 4096;
inline constexpr size_t kMaxImageLayers = 4096;
inline constexpr size_t kMaxImageBufferPixels = size_t{1} << 27;

}  // namespace weft::platform
