// cl_khr_command_buffer 0.9.8, which is newer than the system's header.

#include <CL/cl_ext.h>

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

class Recording {
 public:
  explicit Recording(cl_command_queue on)
      : handle_(call<void*>("clCreateCommandBufferKHR", 1U, &on, nullptr, nullptr)) {}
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
