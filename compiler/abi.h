#pragma once

// What generated code and the code that calls it agree on. Nothing here is stored, so it may change in any release.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace weft {

using Size3 = std::array<uint64_t, 3>;

constexpr uint64_t volume(const Size3& size) { return size[0] * size[1] * size[2]; }

inline constexpr uint64_t kMaxGroupSize = 4096;

/// The alignment of `long16`, and so of argument blocks, arenas, buffers and local arguments.
inline constexpr size_t kMaxAlignment = 128;

/// This many bytes before and after the local and private arenas of a `Tile` belong to no one else.
inline constexpr size_t kArenaMargin = 1024;

/// The sub-group size of a kernel that does not ask for another.
inline constexpr uint32_t kDefaultSubGroupSize = 8;

struct Checks;

/// The built-in functions of device-side enqueue.
enum class Request : uint32_t {
  DefaultQueue,
  EnqueueKernel,
  EnqueueMarker,
  CreateUserEvent,
  SetUserEventStatus,
  RetainEvent,
  ReleaseEvent,
  IsValidEvent,
  CaptureProfile,
  LargestGroup,
  GroupMultiple,
  SubGroupCount,
  SubGroupSize,
};

/// A word for each argument, and then zeros. `EnqueueKernel` has a queue, flags, the address of an `NdRange`, the
/// length and address of a wait list, a place for an event, the block's number, the address of its literal, the number
/// and address of its local sizes, and the literal's size unless that starts with it.
using RequestWords = std::array<uint64_t, 11>;

/// OpenCL C's `ndrange_t`. A local size of zero is left to the driver.
struct NdRange {
  uint32_t dimensions;
  Size3 offset;
  Size3 globalSize;
  Size3 localSize;
};

/// What work-items can ask of the driver, each on its own thread and stack.
class LaunchHost {
 public:
  /// The work-item cannot go on. The program asks for a failed assertion to be printed.
  virtual void fail(std::string reason, bool isAssertion) noexcept = 0;
  virtual uint64_t serve(Request request, const RequestWords& words) noexcept = 0;

 protected:
  ~LaunchHost() = default;
};

/// One launch. It does not change while the kernel runs. Unused dimensions have size 1 and offset 0.
struct Launch {
  Size3 globalSize;
  Size3 globalOffset;
  Size3 localSize;  ///< As enqueued; the last group along an axis may be smaller.
  Size3 groupCount;
  uint64_t dimensions;
  /// The value of each argument at its `Argument::offset`.
  const std::byte* arguments;
  LaunchHost* host;
  /// The local arena holds `NativeKernel::localBytes` of the kernel's own, then the local arguments, then, from this
  /// aligned offset, `NativeKernel::localBytesPerItem` for each work-item.
  uint64_t localScratchOffset;
  uint64_t localArenaBytes;
  Checks* checks;  ///< Only for a kernel that was compiled for checking.
  /// A bit for each of `KernelNeeds::totals` whose argument points to a copy that is the calling thread's alone.
  uint64_t ownTotals;
};

/// A box of work-items, run by one call under `loop`: a work-group, or any box within `NativeKernel::tileLimit` if
/// the kernel `mergesGroups`.
struct Tile {
  Size3 origin;  ///< Its first work-item, counted without the global offset.
  Size3 size;
  Size3 groupId;  ///< Not read if the kernel merges groups.
  std::byte* localArena;
  std::byte* privateArena;
};

/// One work-item under `thread` and `fiber`. An executor derives from it to add its own state.
struct WorkItem {
  Size3 localId;
  Size3 groupId;
  Size3 localSize;  ///< Of this group.
  std::byte* localArena;
  /// Returns once every work-item of the group has called it, at any barrier, or has returned.
  void (*barrier)(WorkItem* self);
  /// A sub-group is a run of `KernelSignature::subGroupSize` consecutive linear local ids. Once each of its work-items
  /// is in this call, waits in `barrier` or has returned, those that gave the lowest `point` go on; the rest stay.
  void (*meetSubGroup)(WorkItem* self, uint32_t point);
  /// Where work-items take turns: this one may be waiting for another, which must then get a turn before long.
  void (*yield)(WorkItem* self);
};

using TileFunction = void (*)(const Launch*, const Tile*);
using ItemFunction = void (*)(const Launch*, WorkItem*);

/// What an image argument points to. An array's layers are its slices, for one-dimensional arrays too.
struct ImageDescriptor {
  std::byte* pixels;
  uint64_t rowPitch;
  uint64_t slicePitch;
  uint32_t width;
  uint32_t height;  ///< 1 if the image has no such dimension, as are `depth` and `layers`.
  uint32_t depth;
  uint32_t layers;
  uint32_t channelOrder;  ///< A `cl_channel_order`.
  uint32_t channelType;   ///< A `cl_channel_type`.
};

/// What a pipe argument points to. The packet that was written after `n` others lies in slot `n & slotMask`.
struct PipeDescriptor {
  uint64_t* readCount;
  uint64_t* writeCount;
  std::byte* slots;
  uint32_t packetBytes;
  uint32_t capacity;
  uint32_t slotMask;
};

/// A sampler argument is the union of these bits, which are those of OpenCL C's `CLK_` constants.
enum SamplerBits : uint64_t {
  kNormalizedCoordinates = 0x1,
  kAddressNone = 0x0,
  kAddressClampToEdge = 0x2,
  kAddressClamp = 0x4,
  kAddressRepeat = 0x6,
  kAddressMirroredRepeat = 0x8,
  kFilterNearest = 0x10,
  kFilterLinear = 0x20,
};

}  // namespace weft
