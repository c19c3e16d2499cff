#pragma once

#include <chrono>
#include <functional>
#include <thread>

#include "conformance/support/kit.h"

namespace weft::test {

inline constexpr const char* kStep =
    "kernel void k(global uint* v, uint n) { v[get_global_id(0)] = v[get_global_id(0)] * 3 + n; }";

inline std::vector<cl_uint> counting(size_t count) {
  return tabulate(count, [](size_t index) -> cl_uint { return index; });
}

inline Owned<cl_context> newContext(const std::vector<cl_device_id>& devices = {device()}) {
  return create(clCreateContext, nullptr, devices.size(), devices.data(), nullptr, nullptr);
}

inline Owned<cl_command_queue> newQueue(cl_command_queue_properties flags = 0) {
  return create(clCreateCommandQueue, context(), device(), flags);
}

inline Owned<cl_event> newUserEvent() { return create(clCreateUserEvent, context()); }

inline cl_int statusOf(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

/// Calls a function whose last three parameters are a wait list and an event.
template <typename Function, typename... Arguments>
Owned<cl_event> enqueueAfter(const std::vector<cl_event>& after, Function function, const Arguments&... arguments) {
  cl_event event = nullptr;
  check(function(arguments..., after.size(), after.empty() ? nullptr : after.data(), &event), "an enqueue");
  return Owned(event);
}

/// The error code of such a call.
template <typename Function, typename... Arguments>
cl_int enqueueCode(Function function, const Arguments&... arguments) {
  return function(arguments..., 0, nullptr, nullptr);
}

/// `function` has to outlive the command.
inline Owned<cl_event> enqueueOnHost(cl_command_queue on, const std::function<void()>& function,
                                     const std::vector<cl_event>& after = {}) {
  const auto* address = &function;
  const auto call = [](void* arguments) { (**static_cast<const std::function<void()>**>(arguments))(); };
  return enqueueAfter(after, clEnqueueNativeKernel, on, call, static_cast<void*>(&address), sizeof(void*), 0, nullptr,
                      nullptr);
}

inline std::vector<unsigned char> binaryOf(cl_program program) {
  std::vector<unsigned char> binary(info<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES));
  unsigned char* place = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof place, static_cast<void*>(&place), nullptr));
  return binary;
}

/// False only after so long that something must have hung.
template <typename Condition>
bool eventually(Condition condition) {
  for (int attempt = 0; attempt < 60'000 && !condition(); ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return condition();
}

}  // namespace weft::test
