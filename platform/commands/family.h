#pragma once

#include <unordered_map>

#include "platform/commands/queue.h"
#include "platform/kernel.h"

namespace weft::platform {

class KnownObjects;

/// A `clk_event_t`. That of a command has no event until the launch that has enqueued the command has ended.
struct DeviceEvent {
  Ref<Event> event;
  uint32_t references = 1;
  std::vector<uint64_t*> durationPlaces;  ///< For `Command::writeDurationsTo`, until there is a command.
};

/// What a launch by the host shares with all its descendants.
struct Family {
  /// Null if the device has no queue of its own.
  static std::shared_ptr<Family> found(Program& program, const Device& device);

  /// Null unless `handle` is a `queue_t` that was alive at the first launch.
  Queue* queue(uint64_t handle) const;

  // These need the lock.
  /// Null if there is none.
  std::shared_ptr<DeviceEvent> event(uint64_t handle) const;
  /// Returns its handle, or 0 if there are too many.
  uint64_t add(std::shared_ptr<DeviceEvent> event);
  const Kernel& block(uint64_t number);

  const Program::Attachment attachment;
  const std::vector<Ref<Queue>> queues;
  const Ref<Queue> defaultQueue;

  std::mutex mutex;
  std::unordered_map<uint64_t, std::shared_ptr<DeviceEvent>> events;
  uint64_t lastHandle = 0;
  std::unordered_map<uint64_t, Ref<Kernel>> blocks;

  /// Under `weft check`, what the first launch could reach.
  std::shared_ptr<const KnownObjects> checkedObjects;
};

}  // namespace weft::platform
