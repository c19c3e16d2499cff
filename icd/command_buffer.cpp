// cl_khr_command_buffer. The system's header has an older revision, whose functions have the same names but other
// parameters, so these have names of their own.

#include "platform/commands/command_buffer.h"

#include "icd/device.h"
#include "icd/enqueue.h"
#include "icd/extensions.h"
#include "icd/mutable_dispatch.h"
#include "icd/reply.h"
#include "icd/transfers.h"

namespace weft::icd {
namespace {

using SyncPoint = CommandBuffer::SyncPoint;

constexpr cl_command_buffer_info_khr kContextQuery = 0x1299;
constexpr cl_uint kIncompleteState = 2;

/// The parameters that every `clCommand*KHR` begins and ends with.
struct Recording {
  cl_command_buffer_khr buffer;
  cl_command_queue queue;
  const cl_properties* properties;
  cl_uint waitCount;
  const SyncPoint* waitList;
  SyncPoint* syncPoint;
  cl_mutable_command_khr* mutableHandle;

  /// Records what `prepare(queue)` returns.
  template <typename Prepare>
  cl_int add(Prepare prepare, Queue::Fence fence = {}, const char* function = __builtin_FUNCTION()) const {
    const auto body = [&] {
      CommandBuffer& commands = check();
      require(properties == nullptr || *properties == 0, CL_INVALID_VALUE, "there is no such command property");
      require(mutableHandle == nullptr, CL_INVALID_VALUE, "only launches can be changed once recorded");
      store(syncPoint, commands.record({prepare(commands.queue())}, {waitList, waitCount}, fence));
    };
    return guarded(body, function);
  }

  CommandBuffer& check() const {
    auto& commands = unwrap<CommandBuffer>(buffer);
    require(queue == nullptr, CL_INVALID_COMMAND_QUEUE, "commands go to the queue that the buffer was made with");
    // The older prototypes lack the properties, so the next parameter comes in their place: memory, or a count.
    const auto number = reinterpret_cast<uintptr_t>(properties);
    require(number == 0 || (number >= kLowestAddress && find<Memory>(properties) == nullptr), CL_INVALID_VALUE,
            kOlderPrototype);
    if (waitCount == 0 && waitList != nullptr) {
      throw Error(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, std::string("a wait list has no length, or ") + kOlderPrototype);
    }
    for (const SyncPoint point : listOf(waitList, waitCount, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR)) {
      require(commands.has(point), CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "there is no such sync point");
    }
    return commands;
  }
};

#define WEFT_RECORDING_HEAD cl_command_buffer_khr buffer, cl_command_queue queue, const cl_properties *properties
#define WEFT_RECORDING_TAIL \
  cl_uint waitCount, const SyncPoint *waitList, SyncPoint *syncPoint, cl_mutable_command_khr *mutableHandle
#define WEFT_RECORDING (Recording{buffer, queue, properties, waitCount, waitList, syncPoint, mutableHandle})

cl_int recordBarrier(WEFT_RECORDING_HEAD, WEFT_RECORDING_TAIL) {
  return WEFT_RECORDING.add([](Queue&) { return nullptr; }, {.followsEarlier = waitCount == 0, .precedesLater = true});
}

cl_int recordLaunch(WEFT_RECORDING_HEAD, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                    const size_t* globalSize, const size_t* localSize, WEFT_RECORDING_TAIL) {
  return guarded([&] {
    CommandBuffer& commands = WEFT_RECORDING.check();
    const Ref<MutableLaunch> launch =
        describeLaunch(commands, properties, kernel, dimensions, offset, globalSize, localSize);
    const AnyHandle handle = handleOf(mutableHandle != nullptr ? launch.get() : nullptr);
    launch->point = commands.record(prepare(*launch, launch->state), {waitList, waitCount}, {}, launch.get());
    store(syncPoint, launch->point);
    store(mutableHandle, handle);
  });
}

cl_int recordCopyBuffer(WEFT_RECORDING_HEAD, cl_mem from, cl_mem to, size_t fromOffset, size_t toOffset, size_t size,
                        WEFT_RECORDING_TAIL) {
  return WEFT_RECORDING.add([&](Queue& on) { return copyBuffer(on.context(), from, to, fromOffset, toOffset, size); });
}

cl_int recordCopyBufferRect(WEFT_RECORDING_HEAD, cl_mem from, cl_mem to, const size_t* fromOrigin,
                            const size_t* toOrigin, const size_t* region, size_t fromRowPitch, size_t fromSlicePitch,
                            size_t toRowPitch, size_t toSlicePitch, WEFT_RECORDING_TAIL) {
  return WEFT_RECORDING.add([&](Queue& on) {
    return copyBufferRect(on.context(), from, to, {fromOrigin, fromRowPitch, fromSlicePitch},
                          {toOrigin, toRowPitch, toSlicePitch}, region);
  });
}

cl_int recordCopyBufferToImage(WEFT_RECORDING_HEAD, cl_mem from, cl_mem to, size_t offset, const size_t* origin,
                               const size_t* region, WEFT_RECORDING_TAIL) {
  return WEFT_RECORDING.add(
      [&](Queue& on) { return copyBufferToImage(on.context(), from, to, offset, origin, region); });
}

cl_int recordCopyImage(WEFT_RECORDING_HEAD, cl_mem from, cl_mem to, const size_t* fromOrigin, const size_t* toOrigin,
                       const size_t* region, WEFT_RECORDING_TAIL) {
  return WEFT_RECORDING.add([&](Queue& on) { return copyImage(on.context(), from, to, fromOrigin, toOrigin, region); });
}

cl_int recordCopyImageToBuffer(WEFT_RECORDING_HEAD, cl_mem from, cl_mem to, const size_t* origin, const size_t* region,
                               size_t offset, WEFT_RECORDING_TAIL) {
  return WEFT_RECORDING.add(
      [&](Queue& on) { return copyImageToBuffer(on.context(), from, to, origin, region, offset); });
}

cl_int recordFillBuffer(WEFT_RECORDING_HEAD, cl_mem to, const void* pattern, size_t patternSize, size_t offset,
                        size_t size, WEFT_RECORDING_TAIL) {
  return WEFT_RECORDING.add(
      [&](Queue& on) { return fillBuffer(on.context(), to, pattern, patternSize, offset, size); });
}

cl_int recordFillImage(WEFT_RECORDING_HEAD, cl_mem to, const void* colour, const size_t* origin, const size_t* region,
                       WEFT_RECORDING_TAIL) {
  return WEFT_RECORDING.add([&](Queue& on) { return fillImage(on.context(), to, colour, origin, region); });
}

cl_int recordCopyShared(WEFT_RECORDING_HEAD, void* to, const void* from, size_t size, WEFT_RECORDING_TAIL) {
  return WEFT_RECORDING.add([&](Queue&) { return copyShared(from, to, size); });
}

cl_int recordFillShared(WEFT_RECORDING_HEAD, void* to, const void* pattern, size_t patternSize, size_t size,
                        WEFT_RECORDING_TAIL) {
  return WEFT_RECORDING.add([&](Queue&) { return fillShared(to, pattern, patternSize, size); });
}

cl_command_buffer_khr createCommandBuffer(cl_uint count, const cl_command_queue* queues,
                                          const cl_properties* properties, cl_int* code) {
  return guarded(code, [&] {
    require(count == 1 && queues != nullptr, CL_INVALID_VALUE, "a command buffer needs exactly one queue");
    auto& queue = unwrap<Queue>(*queues);
    const auto copied = readProperties(properties, CL_INVALID_VALUE, [](cl_properties name, cl_properties flags) {
      if (name == kBufferAssertions) {
        return checkAssertions(flags);
      }
      constexpr cl_properties kFlagsOfOtherExtensions = 0x7;
      require(name == CL_COMMAND_BUFFER_FLAGS_KHR && flags <= kFlagsOfOtherExtensions, CL_INVALID_VALUE,
              "there is no such command buffer property or flag");
      require((flags & ~(CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR)) == 0,
              CL_INVALID_PROPERTY, "the flag is not supported");
    });
    return give(*make<CommandBuffer>(queue, copied));
  });
}

cl_int retainCommandBuffer(cl_command_buffer_khr handle) { return retainHandle<CommandBuffer>(handle); }

cl_int releaseCommandBuffer(cl_command_buffer_khr handle) { return releaseHandle<CommandBuffer>(handle); }

cl_int finalizeCommandBuffer(cl_command_buffer_khr handle) {
  return guarded([&] { unwrap<CommandBuffer>(handle).finalize(); });
}

cl_int enqueueCommandBuffer(cl_uint count, cl_command_queue* queues, cl_command_buffer_khr handle, cl_uint waitCount,
                            const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const auto& commands = unwrap<CommandBuffer>(handle);
    require(listOf(queues, count).size() <= 1, CL_INVALID_VALUE, "a command buffer runs on one queue");
    Queue& queue = count > 0 ? unwrap<Queue>(*queues, commands.context()) : commands.queue();
    require(&queue.device() == &commands.queue().device(), CL_INVALID_DEVICE, "the commands are for another device");
    const Enqueue enqueue(handleOf(&queue), waitCount, waitList, event);
    enqueue.giveEvent(*commands.replay(queue, CL_COMMAND_COMMAND_BUFFER_KHR, enqueue.waitList()));
  });
}

void describeCommandBuffer(CommandBuffer& commands, cl_command_buffer_info_khr query, const Reply& reply) {
  switch (query) {
    case CL_COMMAND_BUFFER_QUEUES_KHR:
      return reply.object(&commands.queue());
    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR:
      return reply.as<cl_uint>(1);
    case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR:
      return reply.as<cl_uint>(referenceCount(commands));
    case CL_COMMAND_BUFFER_STATE_KHR:
      return reply.as<cl_uint>(!commands.isFinal()     ? CL_COMMAND_BUFFER_STATE_RECORDING_KHR
                               : commands.isComplete() ? CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR
                                                       : kIncompleteState);
    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
      return reply.list(commands.properties());
    case kContextQuery:
      return reply.object(&commands.context());
    default:
      Reply::unknown();
  }
}

cl_int getCommandBufferInfo(cl_command_buffer_khr handle, cl_command_buffer_info_khr query, size_t capacity,
                            void* value, size_t* size) {
  return guarded([&] { describeCommandBuffer(unwrap<CommandBuffer>(handle), query, {capacity, value, size}); });
}

}  // namespace

std::vector<NamedFunction> commandBufferFunctions() {
  return {
      {"clCreateCommandBufferKHR", createCommandBuffer},
      {"clRetainCommandBufferKHR", retainCommandBuffer},
      {"clReleaseCommandBufferKHR", releaseCommandBuffer},
      {"clFinalizeCommandBufferKHR", finalizeCommandBuffer},
      {"clEnqueueCommandBufferKHR", enqueueCommandBuffer},
      {"clGetCommandBufferInfoKHR", getCommandBufferInfo},
      {"clCommandBarrierWithWaitListKHR", recordBarrier},
      {"clCommandNDRangeKernelKHR", recordLaunch},
      {"clCommandCopyBufferKHR", recordCopyBuffer},
      {"clCommandCopyBufferRectKHR", recordCopyBufferRect},
      {"clCommandCopyBufferToImageKHR", recordCopyBufferToImage},
      {"clCommandCopyImageKHR", recordCopyImage},
      {"clCommandCopyImageToBufferKHR", recordCopyImageToBuffer},
      {"clCommandFillBufferKHR", recordFillBuffer},
      {"clCommandFillImageKHR", recordFillImage},
      {"clCommandSVMMemcpyKHR", recordCopyShared},
      {"clCommandSVMMemFillKHR", recordFillShared},
  };
}

}  // namespace weft::icd
