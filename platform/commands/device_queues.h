#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "platform/device.h"

namespace weft::platform {

class Queue;

/// The device-side queues of a context. It keeps none of them alive.
class DeviceQueues {
 public:
  /// Returns the queue that the application gets, which is the device's default if it asks for one and there is one.
  Ref<Queue> add(Queue& queue);
  void makeDefault(Queue& queue);

  /// May be null.
  Ref<Queue> defaultFor(const Device& device) const;
  /// It is quick if there never was any.
  std::vector<Ref<Queue>> allOf(const Device& device) const;

 private:
  mutable std::recursive_mutex mutex_;
  std::atomic<bool> hasHadAny_ = false;
  std::vector<WeakRef<Queue>> queues_;
  std::map<const Device*, WeakRef<Queue>> defaults_;
};

}  // namespace weft::platform
