#pragma once

#include <CL/cl.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "platform/commands/device_queues.h"
#include "platform/device.h"
#include "platform/memory/shared_memory.h"

namespace weft::platform {

class Context final : public Object {
 public:
  static constexpr Kind kKind = Kind::Context;
  using Listener = std::function<void(const char* message)>;

  Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties, Listener listener)
      : Object(kKind),
        devices_(std::move(devices)),
        properties_(std::move(properties)),
        listener_(std::move(listener)) {}

  Context* owner() override { return this; }

  const std::vector<Ref<Device>>& devices() const { return devices_; }
  const std::vector<cl_context_properties>& properties() const { return properties_; }
  SharedMemory& sharedMemory() { return sharedMemory_; }
  DeviceQueues& deviceQueues() { return deviceQueues_; }
  DestructorCallbacks& destructorCallbacks() { return destructorCallbacks_; }
  bool hasDestructorCallbacks() const final { return !destructorCallbacks_.isEmpty(); }
  /// The application's references to the context and to all its objects.
  std::atomic<uint64_t>& applicationReferences() { return applicationReferences_; }

  /// Programs often make a queue on a sub-device of the context's device, and other drivers allow it.
  bool has(const Device& device) const {
    return std::ranges::any_of(devices_, [&](const Ref<Device>& own) { return device.isWithin(*own); });
  }

  bool hasListener() const { return listener_ != nullptr; }
  void notify(const char* message) const {
    if (listener_) {
      listener_(message);
    }
  }

 private:
  const std::vector<Ref<Device>> devices_;
  const std::vector<cl_context_properties> properties_;
  const Listener listener_;
  std::atomic<uint64_t> applicationReferences_ = 0;
  SharedMemory sharedMemory_;
  DeviceQueues deviceQueues_;
  DestructorCallbacks destructorCallbacks_;
};

/// An object that belongs to a context, and keeps it alive.
class ContextObject : public Object {
 public:
  Context& context() const { return *context_; }
  Context* owner() final { return context_.get(); }

 protected:
  ContextObject(Kind kind, Context& context) : Object(kind), context_(context) {}

 private:
  const Ref<Context> context_;
};

}  // namespace weft::platform
