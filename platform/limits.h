#pragma once

// The limits that docs/limits.md states. They are the same under every executor.

#include <cstddef>
#include <cstdint>

namespace weft::platform {

inline constexpr uint64_t kLocalMemoryBytes = uint64_t{512} << 10;
inline constexpr uint64_t kPrivateBytesPerItem = uint64_t{64} << 20;
inline constexpr uint64_t kPrivateBytesPerGroup = uint64_t{1} << 30;
inline constexpr uint64_t kMaxWorkItems = uint64_t{1} << 62;

/// Groups of a multiple of this many work-items fill their vectors.
inline constexpr size_t kPreferredGroupMultiple = 32;

inline constexpr uint32_t kMaxPipePackets = (1U << 30) - 1;
inline constexpr uint32_t kMaxPacketBytes = 1U << 16;

inline constexpr uint32_t kUsualDeviceQueueBytes = 8U << 20;
inline constexpr uint32_t kMaxDeviceQueueBytes = 64U << 20;
/// What a command takes of a device's queue, besides its block's literal.
inline constexpr uint32_t kDeviceCommandBytes = 128;
/// Those that the work-items of one launch and all its descendants hold.
inline constexpr uint32_t kMaxDeviceEvents = 1U << 16;

inline constexpr size_t kMaxImageSide = 32768;
inline constexpr size_t kMaxVolumeSide = 4096;
inline constexpr size_t kMaxImageLayers = 4096;
inline constexpr size_t kMaxImageBufferPixels = size_t{1} << 27;

}  // namespace weft::platform
