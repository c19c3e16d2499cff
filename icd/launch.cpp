#include "icd/launch.h"

#include <cstring>

#include "compiler/language.h"
#include "icd/memory.h"
#include "platform/code/executable.h"
#include "platform/commands/kernel_launch.h"
#include "platform/limits.h"
#include "platform/reporting/log.h"

namespace weft::icd {
namespace {

Range readRange(cl_uint dimensions, const size_t* offset, const size_t* globalSize) {
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION, "there must be one to three dimensions");
  Range range{.dimensions = dimensions};
  uint64_t items = 1;
  for (size_t axis = 0; axis < dimensions; ++axis) {
    range.globalSize[axis] = globalSize != nullptr ? globalSize[axis] : 0;
    range.globalOffset[axis] = offset != nullptr ? offset[axis] : 0;
    require(!__builtin_mul_overflow(items, range.globalSize[axis], &items) && items <= kMaxWorkItems,
            CL_INVALID_GLOBAL_WORK_SIZE, "there are more than 2^62 work-items");
    require(range.globalOffset[axis] <= SIZE_MAX - range.globalSize[axis], CL_INVALID_GLOBAL_OFFSET,
            "the offset plus the size overflows");
  }
  return range;
}

[[noreturn]] void failLocalSize(const Size3& localSize, const std::string& problem) {
  throw Error(CL_INVALID_WORK_GROUP_SIZE, "the local size " + describe(localSize) + " " + problem);
}

void checkLocalSize(const compiler::KernelSignature& kernel, const Range& range) {
  const Size3& size = *range.localSize;
  require(std::ranges::max(size) <= kMaxGroupSize, CL_INVALID_WORK_ITEM_SIZE, "a local size is above 4096");
  if (volume(size) == 0 || volume(size) > kMaxGroupSize) {
    failLocalSize(size, "does not give 1 to 4096 work-items");
  }
  if (kernel.requiredLocalSize && size != kernel.requiredLocalSize) {
    failLocalSize(size, "is not the " + describe(*kernel.requiredLocalSize) + " that " + kernel.name + " requires");
  }
  if (const std::optional<uint64_t> count = compiler::requiredSubGroupCount(kernel);
      count && executors::divideUp(volume(size), kernel.subGroupSize) != count) {
    failLocalSize(size,
                  "does not give the " + std::to_string(*count) + " sub-groups that " + kernel.name + " requires");
  }
  for (size_t axis = 0; kernel.needsUniformGroups && axis < 3; ++axis) {
    if (range.globalSize[axis] % size[axis] != 0) {
      failLocalSize(size, "does not divide the global size " + describe(range.globalSize));
    }
  }
}

/// Runs the program's C++ constructors before its first kernel, unless the application has begun with them itself.
void constructVariables(const Kernel& first, Device& device) {
  first.codeFor(device)->executable().constructOnce([&] {
    if (first.signature().name == compiler::kConstructorKernel) {
      return;
    }
    const Ref<Kernel> kernel = make<Kernel>(first.program(), compiler::kConstructorKernel);
    const Ref<Queue> queue = make<Queue>(first.context(), device, 0, std::vector<cl_queue_properties>());
    const Ref<Command> command = make<Command>(
        *queue, CL_COMMAND_TASK, std::make_unique<KernelLaunch>(*kernel, device, Range{.localSize = Size3{1, 1, 1}}));
    queue->enqueue(*command, {}, {});
    require(command->wait() == CL_COMPLETE, CL_OUT_OF_RESOURCES, "the program's constructors could not be run");
  });
}

}  // namespace

std::unique_ptr<Work> prepareLaunch(const Queue& queue, cl_kernel handle, cl_uint dimensions, const size_t* offset,
                                    const size_t* globalSize, const size_t* localSize) {
  const Kernel& kernel = unwrap<Kernel>(handle, queue.context());
  const compiler::KernelSignature& signature = kernel.codeFor(queue.device())->signature();
  Range range = readRange(dimensions, offset, globalSize);
  if (volume(range.globalSize) == 0) {
    return nullptr;
  }
  if (localSize != nullptr) {
    std::copy_n(localSize, dimensions, range.localSize.emplace(Size3{1, 1, 1}).begin());
  } else {
    range.localSize = chooseLocalSize(kernel, queue.device(), range.globalSize);
  }
  checkLocalSize(signature, range);
  constructVariables(kernel, queue.device());
  return std::make_unique<KernelLaunch>(kernel, queue.device(), range);
}

extern "C" {

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* globalSize, const size_t* localSize, cl_uint waitCount,
                              const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    enqueue.submit(CL_COMMAND_NDRANGE_KERNEL,
                   prepareLaunch(enqueue.queue(), kernel, dimensions, offset, globalSize, localSize));
  });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount, const cl_event* waitList,
                     cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    const size_t one = 1;
    enqueue.submit(CL_COMMAND_TASK, prepareLaunch(enqueue.queue(), kernel, 1, nullptr, &one, &one));
  });
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK* function)(void*), void* arguments, size_t size,
                             cl_uint bufferCount, const cl_mem* bufferHandles, const void** places, cl_uint waitCount,
                             const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    require(function != nullptr, CL_INVALID_VALUE, "the function is null");
    const std::span<const std::byte> given = listOf(static_cast<const std::byte*>(arguments), size);
    std::vector<std::byte> block(given.begin(), given.end());
    std::vector<Ref<Memory>> buffers;
    listOf(bufferHandles, bufferCount);
    for (const void* place : listOf(places, bufferCount)) {
      const size_t offset = reinterpret_cast<uintptr_t>(place) - reinterpret_cast<uintptr_t>(arguments);
      require(offset < size && size - offset >= sizeof(void*), CL_INVALID_VALUE,
              "a buffer's place is outside the arguments");
      cl_mem handle = bufferHandles[buffers.size()];
      const Ref<Memory>& buffer =
          buffers.emplace_back(handle != nullptr ? &unwrapBuffer(handle, enqueue.context()) : nullptr);
      const void* address = buffer ? buffer->data() : nullptr;
      std::memcpy(&block[offset], static_cast<const void*>(&address), sizeof address);
    }
    enqueue.submit(CL_COMMAND_NATIVE_KERNEL, std::make_unique<HostFunction>([function, block, buffers]() mutable {
                     function(block.empty() ? nullptr : block.data());
                   }));
  });
}

cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue queueHandle, cl_kernel handle, cl_uint dimensions,
                                            const size_t* offset, const size_t* globalSize, size_t* suggestion) {
  return guarded([&] {
    const Queue& queue = unwrap<Queue>(queueHandle);
    const Kernel& kernel = unwrap<Kernel>(handle, queue.context());
    kernel.codeFor(queue.device());
    require(std::ranges::all_of(kernel.arguments().bindings, &Kernel::Binding::isSet), CL_INVALID_KERNEL_ARGS,
            "an argument has not been set");
    const Range range = readRange(dimensions, offset, globalSize);
    require(volume(range.globalSize) > 0, CL_INVALID_GLOBAL_WORK_SIZE, "there are no work-items");
    require(suggestion != nullptr, CL_INVALID_VALUE, "there is nowhere to put the sizes");
    std::copy_n(chooseLocalSize(kernel, queue.device(), range.globalSize).begin(), dimensions, suggestion);
  });
}

}  // extern "C"
}  // namespace weft::icd
