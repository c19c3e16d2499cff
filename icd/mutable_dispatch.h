#pragma once

#include "icd/boundary.h"
#include "platform/commands/mutable_launch.h"

namespace weft::icd {

inline constexpr cl_bitfield kUpdatableFields =
    CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR | CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR |
    CL_MUTABLE_DISPATCH_ARGUMENTS_KHR | CL_MUTABLE_DISPATCH_EXEC_INFO_KHR;

/// A property of a command buffer, which is newer than the system's header.
inline constexpr cl_properties kBufferAssertions = 0x12B7;

/// A call through a prototype of 2023 has a pointer where a number should be, or the reverse. This tells them apart.
inline constexpr uintptr_t kLowestAddress = 1 << 16;
inline constexpr const char* kOlderPrototype =
    "the call seems to use a prototype from before July 2024, such as Debian 12's; Weft has cl_khr_command_buffer "
    "0.9.8";

/// Throws unless `assertions` is a valid value for it.
void checkAssertions(cl_properties assertions);

/// Checks the properties of a launch, and takes a copy of its arguments.
Ref<MutableLaunch> describeLaunch(CommandBuffer& buffer, const cl_properties* properties, cl_kernel kernel,
                                  cl_uint dimensions, const size_t* offset, const size_t* globalSize,
                                  const size_t* localSize);

/// It is incomplete while an argument is unset that an update may yet set.
CommandBuffer::Prepared prepare(const MutableLaunch& launch, const MutableLaunch::State& state);

}  // namespace weft::icd
