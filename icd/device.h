#pragma once

#include "icd/boundary.h"

namespace weft::icd {

inline constexpr cl_command_queue_properties kQueueFlags =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

/// Throws if there is none.
std::vector<Ref<Device>> devicesOfType(cl_device_type type);

/// Without repeats.
std::vector<Ref<Device>> unwrapDevices(std::span<const cl_device_id> handles);

/// A time as events and timers report it.
inline cl_ulong nanoseconds(executors::Clock::time_point time) {
  return std::chrono::nanoseconds(time.time_since_epoch()).count();
}

}  // namespace weft::icd
