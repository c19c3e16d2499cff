#include "icd/device.h"
#include "icd/enqueue.h"
#include "icd/reply.h"
#include "platform/limits.h"

namespace weft::icd {
namespace {

AnyHandle createQueue(Context& context, Device& device, cl_command_queue_properties flags,
                      std::vector<cl_queue_properties> properties) {
  constexpr cl_command_queue_properties kOnDevice = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
  require(context.has(device), CL_INVALID_DEVICE, "the device is not one of the context's");
  require((flags & ~(kQueueFlags | kOnDevice)) == 0, CL_INVALID_VALUE, "there is no such queue flag");
  const Ref<Queue> queue = make<Queue>(context, device, flags, std::move(properties));
  if ((flags & kOnDevice) == 0) {
    return give(*queue);
  }
  require(queue->isOnDevice() && !queue->isInOrder(), CL_INVALID_VALUE,
          "a device-side queue needs CL_QUEUE_ON_DEVICE and CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
  require(queue->capacity() <= kMaxDeviceQueueBytes, CL_INVALID_VALUE,
          "the size is above CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE");
  return give(*context.deviceQueues().add(*queue));
}

void describeQueue(Queue& queue, cl_command_queue_info query, const Reply& reply) {
  switch (query) {
    case CL_QUEUE_CONTEXT:
      return reply.object(&queue.context());
    case CL_QUEUE_DEVICE:
      return reply.object(&queue.device());
    case CL_QUEUE_REFERENCE_COUNT:
      return reply.as<cl_uint>(referenceCount(queue));
    case CL_QUEUE_PROPERTIES:
      return reply.as<cl_command_queue_properties>(queue.flags());
    case CL_QUEUE_PROPERTIES_ARRAY:
      return reply.list(queue.properties());
    case CL_QUEUE_DEVICE_DEFAULT:
      return reply.object(queue.context().deviceQueues().defaultFor(queue.device()).get());
    case CL_QUEUE_SIZE:
      require(queue.isOnDevice(), CL_INVALID_COMMAND_QUEUE, "only a device-side queue has a size");
      return reply.as<cl_uint>(queue.capacity());
    default:
      Reply::unknown();
  }
}

}  // namespace

extern "C" {

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                                      cl_int* code) {
  return guarded(code, [&] {
    Context& owner = unwrap<Context>(context);
    return createQueue(owner, unwrap<Device>(device), flags, {});
  });
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties, cl_int* code) {
  return guarded(code, [&] {
    Context& owner = unwrap<Context>(context);
    cl_command_queue_properties flags = 0;
    bool hasSize = false;
    const auto copied = readProperties(properties, CL_INVALID_VALUE, [&](auto name, auto value) {
      require(name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_SIZE, CL_INVALID_VALUE,
              "there is no such queue property");
      hasSize |= name == CL_QUEUE_SIZE;
      flags |= name == CL_QUEUE_PROPERTIES ? value : 0;
    });
    require(!hasSize || (flags & CL_QUEUE_ON_DEVICE) != 0, CL_INVALID_VALUE, "only a device-side queue has a size");
    return createQueue(owner, unwrap<Device>(device), flags, copied);
  });
}

cl_int clSetDefaultDeviceCommandQueue(cl_context contextHandle, cl_device_id deviceHandle, cl_command_queue handle) {
  return guarded([&] {
    auto& context = unwrap<Context>(contextHandle);
    const Device& device = unwrap<Device>(deviceHandle);
    require(context.has(device), CL_INVALID_DEVICE, "the device is not one of the context's");
    auto& queue = unwrap<Queue>(handle);
    require(queue.isOnDevice() && &queue.device() == &device && &queue.context() == &context, CL_INVALID_COMMAND_QUEUE,
            "this is not a device-side queue of that device and context");
    context.deviceQueues().makeDefault(queue);
  });
}

cl_int clRetainCommandQueue(cl_command_queue handle) { return retainHandle<Queue>(handle); }

cl_int clReleaseCommandQueue(cl_command_queue handle) { return releaseHandle<Queue>(handle); }

cl_int clGetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info query, size_t capacity, void* value,
                             size_t* size) {
  return guarded([&] { describeQueue(unwrap<Queue>(handle), query, {capacity, value, size}); });
}

cl_int clFlush(cl_command_queue handle) {
  return guarded([&] { unwrap<Queue>(handle); });
}

cl_int clFinish(cl_command_queue handle) {
  return guarded([&] {
    Queue& queue = unwrap<Queue>(handle);
    queue.finish();
    checkNothingFailed(queue);
  });
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waitCount, const cl_event* waitList,
                                   cl_event* event) {
  return guarded([&] {
    Enqueue(queue, waitCount, waitList, event).submitFence(CL_COMMAND_MARKER, {.followsEarlier = waitCount == 0});
  });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint waitCount, const cl_event* waitList,
                                    cl_event* event) {
  return guarded([&] {
    Enqueue(queue, waitCount, waitList, event)
        .submitFence(CL_COMMAND_BARRIER, {.followsEarlier = waitCount == 0, .precedesLater = true});
  });
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, 0, nullptr, event);
    require(event != nullptr, CL_INVALID_VALUE, "there is nowhere to put the event");
    enqueue.submitFence(CL_COMMAND_MARKER, {.followsEarlier = true});
  });
}

cl_int clEnqueueBarrier(cl_command_queue queue) { return clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr); }

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event* events) {
  return guarded([&] {
    unwrap<Queue>(queue);
    require(count > 0 && events != nullptr, CL_INVALID_VALUE, "no events are given");
    std::for_each_n(events, count, [](cl_event event) { unwrap<Event>(event); });
    Enqueue(queue, count, events, nullptr).submitFence(CL_COMMAND_BARRIER, {.precedesLater = true});
  });
}

}  // extern "C"
}  // namespace weft::icd
