#include "platform/commands/device_queues.h"

#include "platform/commands/queue.h"

namespace weft::platform {

Ref<Queue> DeviceQueues::add(Queue& queue) {
  const std::lock_guard lock(mutex_);
  if ((queue.flags() & CL_QUEUE_ON_DEVICE_DEFAULT) != 0) {
    if (Ref<Queue> existing = defaultFor(queue.device())) {
      return existing;
    }
    makeDefault(queue);
  }
  std::erase_if(queues_, [](const WeakRef<Queue>& each) { return !each.lock(); });
  queues_.emplace_back(queue);
  hasHadAny_ = true;
  return queue;
}

void DeviceQueues::makeDefault(Queue& queue) {
  const std::lock_guard lock(mutex_);
  defaults_[&queue.device()] = WeakRef(queue);
}

Ref<Queue> DeviceQueues::defaultFor(const Device& device) const {
  const std::lock_guard lock(mutex_);
  const auto found = defaults_.find(&device);
  return found != defaults_.end() ? found->second.lock() : nullptr;
}

std::vector<Ref<Queue>> DeviceQueues::allOf(const Device& device) const {
  std::vector<Ref<Queue>> found;
  if (hasHadAny_) {
    const std::lock_guard lock(mutex_);
    for (const WeakRef<Queue>& each : queues_) {
      if (Ref<Queue> queue = each.lock(); queue && &queue->device() == &device) {
        found.push_back(std::move(queue));
      }
    }
  }
  return found;
}

}  // namespace weft::platform
