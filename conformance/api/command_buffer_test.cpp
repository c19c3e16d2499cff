// cl_khr_command_buffer 0.9.8, which is newer than the system's header.

#include <CL/cl_ext.h>

#include <array>

#include "conformance/api/helpers.h"

namespace weft::test {
namespace {

/// Older headers declare these functions otherwise, so the types here match the driver's only as C passes them.
template <typename Result, typename... Arguments>
[[clang::no_sanitize("function")]] Result call(const char* name, Arguments... arguments) {
  void* function = clGetExtensionFunctionAddressForPlatform(platform(), name);
  check(function != nullptr ? CL_SUCCESS : CL_INVALID_OPERATION, name);
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

/// `cl_mutable_dispatch_config_khr`, as of revision 0.9.5.
struct Update {
  void* command;
  cl_uint argumentCount;
  cl_uint pointerCount;
  cl_uint settingCount;
  cl_uint dimensions;
  const cl_mutable_dispatch_arg_khr* arguments;
  const void* pointers;
  const void* settings;
  const size_t* offset;
  const size_t* globalSize;
  const size_t* localSize;
};

class Recording {
 public:
  explicit Recording(cl_command_queue on, cl_properties flags = 0)
      : handle_(call<void*>("clCreateCommandBufferKHR", 1U, &on,
                            std::array<cl_properties, 3>{CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0}.data(), nullptr)) {}
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  [[clang::no_sanitize("function")]] ~Recording() { release_(handle_); }

  cl_uint launch(cl_kernel kernel, const std::vector<cl_uint>& after = {}) const {
    const size_t size = 1;
    cl_uint point = 0;
    check(call<cl_int>("clCommandNDRangeKernelKHR", handle_, nullptr, nullptr, kernel, 1U, nullptr, &size, nullptr,
                       static_cast<cl_uint>(after.size()), after.empty() ? nullptr : after.data(), &point, nullptr));
    return point;
  }

  void* handle() const { return handle_; }

  void* mutableLaunch(cl_kernel kernel, const cl_properties* properties = nullptr) const {
    const size_t size = 1;
    void* command = nullptr;
    check(call<cl_int>("clCommandNDRangeKernelKHR", handle_, nullptr, properties, kernel, 1U, nullptr, &size, nullptr,
                       0U, nullptr, nullptr, &command));
    return command;
  }

  cl_int update(const std::vector<Update>& updates) const {
    const std::vector<cl_uint> types(updates.size(), 0);
    const auto pointers = tabulate(updates.size(), [&](size_t index) { return &updates[index]; });
    return call<cl_int>("clUpdateMutableCommandsKHR", handle_, static_cast<cl_uint>(updates.size()), types.data(),
                        pointers.data());
  }

  void barrier(const std::vector<cl_uint>& after = {}) const {
    check(call<cl_int>("clCommandBarrierWithWaitListKHR", handle_, nullptr, nullptr, static_cast<cl_uint>(after.size()),
                       after.empty() ? nullptr : after.data(), nullptr, nullptr));
  }

  void finalize() const { check(call<cl_int>("clFinalizeCommandBufferKHR", handle_)); }

  Owned<cl_event> replay(cl_event after = nullptr) const {
    cl_event event = nullptr;
    check(call<cl_int>("clEnqueueCommandBufferKHR", 0U, nullptr, handle_, after != nullptr ? 1U : 0U,
                       after != nullptr ? &after : nullptr, &event));
    return Owned(event);
  }

 private:
  void* handle_;
  cl_int (*release_)(void*) = reinterpret_cast<cl_int (*)(void*)>(
      clGetExtensionFunctionAddressForPlatform(platform(), "clReleaseCommandBufferKHR"));
};

TEST(CommandBuffer, ReplaysInOrderWithTheArgumentsThatWereRecorded) {
  for (const cl_command_queue_properties flags : {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
    const Recording recording(newQueue(flags));
    const Buffer<cl_uint> values{0};
    const Kernel kernel(kStep);
    const cl_uint first = recording.launch(kernel.bind(values, 1));
    recording.launch(kernel.bind(values, 2), {first});
    recording.finalize();
    kernel.set(1, 100);

    const Owned gate = newUserEvent();
    const Owned twice = recording.replay(recording.replay(gate));
    EXPECT_EQ(values.read()[0], 0);
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    Kernel::wait(twice);
    EXPECT_EQ(values.read()[0], 50);
    EXPECT_EQ(info<cl_command_type>(clGetEventInfo, twice, CL_EVENT_COMMAND_TYPE), CL_COMMAND_COMMAND_BUFFER_KHR);
  }
}

TEST(CommandBuffer, ABarrierWaitsForWhatAnEarlierOneLeftOut) {
  const Recording recording(newQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
  const Buffer<cl_uint> count{0};
  const cl_uint quick = recording.launch(Kernel("kernel void k() {}"));
  recording.launch(Kernel("kernel void k(global uint* n) { for (int i = 0; i < 1 << 22; ++i) atomic_add(n, *(volatile "
                          "global uint*)n < 1 << 22); }")
                       .bind(count));
  recording.barrier({quick});
  recording.barrier();
  recording.launch(Kernel(kStep).bind(count, 1));
  recording.finalize();
  Kernel::wait(recording.replay());
  EXPECT_EQ(count.read()[0], (3 << 22) + 1);
}

TEST(CommandBuffer, NoOtherThreadsCommandComesWithinItInOrder) {
  const Owned shared = newQueue();
  const Buffer<cl_uint> cells{0, 0};
  const Program program(R"(kernel void put(global uint* cells, uint own) { cells[0] = own; }
                           kernel void k(global uint* cells, uint own) { cells[1] += cells[0] != own; })");
  const auto replayOften = [&](cl_uint own) {
    const Recording recording(shared);
    recording.launch(Kernel(program, "put").bind(cells, own));
    recording.launch(Kernel(program).bind(cells, own));
    recording.finalize();
    for (int replay = 0; replay < 3000; ++replay) {
      Kernel::wait(recording.replay());
    }
  };
  std::thread other(replayOften, 1);
  replayOften(2);
  other.join();
  EXPECT_EQ(cells.read()[1], 0);
}

TEST(CommandBuffer, AKernelEnqueuesOnTheDefaultQueueOfEachReplay) {
  EXPECT_TRUE(info<cl_bitfield>(clGetDeviceInfo, device(), CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR) &
              CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR);
  const Recording recording(queue());
  const Buffer<cl_uint> count{0};
  recording.launch(
      Kernel("kernel void k(global uint* n) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ ++*n; }); }",
             "-cl-std=CL2.0")
          .bind(count));
  recording.finalize();
  const cl_queue_properties properties[] = {
      CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  for (const cl_uint replays : {1, 2}) {
    const Owned onDevice = create(clCreateCommandQueueWithProperties, context(), device(), properties);
    Kernel::wait(recording.replay());
    EXPECT_EQ(count.read()[0], replays);
  }
}

TEST(CommandBuffer, ALaunchThatCannotRunYetKeepsItsBuffers) {
  const Recording recording(queue(), CL_COMMAND_BUFFER_MUTABLE_KHR);
  const Kernel kernel("kernel void k(global uint* from, global uint* to) { *to = *from; }");
  void* command = recording.mutableLaunch(kernel.bind(Buffer<cl_uint>{7}));  // The buffer is released here.
  recording.finalize();
  const Buffer<cl_uint> to{0};
  const cl_mem handle = to.get();
  const cl_mutable_dispatch_arg_khr argument{1, sizeof(cl_mem), static_cast<const void*>(&handle)};
  check(recording.update({{.command = command, .argumentCount = 1, .arguments = &argument}}));
  Kernel::wait(recording.replay());
  EXPECT_EQ(to.read()[0], 7);
}

TEST(CommandBuffer, AnUpdateHoldsForLaterEnqueuesOnly) {
  const Recording recording(queue(), CL_COMMAND_BUFFER_MUTABLE_KHR | CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR);
  const Buffer<cl_uint> values{0, 0, 0};
  const Kernel kernel(kStep);
  void* command = recording.mutableLaunch(kernel.bind(values));
  recording.finalize();
  EXPECT_EQ(codeOf([&] { recording.replay(); }), CL_INVALID_OPERATION) << "an argument is not set yet";

  cl_uint step = 1;
  const cl_mutable_dispatch_arg_khr argument{1, sizeof step, &step};
  check(recording.update({{.command = command, .argumentCount = 1, .arguments = &argument}}));
  const Owned gate = newUserEvent();
  recording.replay(gate);
  step = 5;
  const size_t offset = 1;
  const size_t size = 2;
  check(recording.update({{.command = command, .argumentCount = 1, .arguments = &argument},
                          {.command = command, .offset = &offset, .globalSize = &size}}));
  recording.replay();
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(values.read(), (std::vector<cl_uint>{1, 5, 5}));
  size_t told = 0;
  check(call<cl_int>("clGetMutableCommandInfoKHR", command, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR, sizeof told,
                     &told, nullptr));
  EXPECT_EQ(told, size);
}

TEST(CommandBuffer, AnUpdateThatFailsChangesNothing) {
  const Recording recording(queue(), CL_COMMAND_BUFFER_MUTABLE_KHR);
  const Buffer<cl_uint> values{0, 0};
  const cl_properties onlySize[] = {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR, 0};
  void* command = recording.mutableLaunch(Kernel(kStep).bind(values, 7), onlySize);
  const size_t two = 2;
  const Update grow{.command = command, .globalSize = &two};
  EXPECT_EQ(recording.update({grow}), CL_INVALID_OPERATION) << "it is not finalized";
  recording.finalize();
  EXPECT_EQ(recording.update({grow, {.command = command, .offset = &two}}), CL_INVALID_OPERATION);
  EXPECT_EQ(recording.update({grow, {.command = values.get()}}), CL_INVALID_MUTABLE_COMMAND_KHR);
  recording.replay();
  EXPECT_EQ(values.read(), (std::vector<cl_uint>{7, 0}));
}

TEST(CommandBuffer, RefusesThePrototypesOfOlderHeaders) {
  const Recording recording(queue());
  const Buffer<cl_uint> values{0, 0};
  const cl_uint point = recording.launch(Kernel("kernel void k() {}"));
  EXPECT_EQ(call<cl_int>("clCommandBarrierWithWaitListKHR", recording.handle(), nullptr, 1U, &point, nullptr, nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(call<cl_int>("clCommandCopyBufferKHR", recording.handle(), nullptr, values.get(), values.get(), size_t{0},
                         size_t{4}, size_t{4}, 0U, nullptr, nullptr, nullptr),
            CL_INVALID_VALUE);
}

TEST(CommandBuffer, ChecksItsStateAndSyncPoints) {
  const Recording recording(queue());
  const Kernel kernel("kernel void k() {}");
  EXPECT_EQ(codeOf([&] { recording.launch(kernel, {recording.launch(kernel) + 1}); }),
            CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
  EXPECT_EQ(codeOf([&] { recording.replay(); }), CL_INVALID_OPERATION);
  recording.finalize();
  EXPECT_EQ(codeOf([&] { recording.launch(kernel); }), CL_INVALID_OPERATION);
  EXPECT_EQ(codeOf([&] { recording.finalize(); }), CL_INVALID_OPERATION);
}

}  // namespace
}  // namespace weft::test
