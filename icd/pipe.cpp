#include "platform/memory/pipe.h"

#include "icd/memory.h"
#include "icd/reply.h"
#include "platform/limits.h"

namespace weft::icd {
namespace {

void describePipe(const Pipe& pipe, cl_pipe_info query, const Reply& reply) {
  switch (query) {
    case CL_PIPE_PACKET_SIZE:
      return reply.as<cl_uint>(pipe.descriptor().packetBytes);
    case CL_PIPE_MAX_PACKETS:
      return reply.as<cl_uint>(pipe.descriptor().capacity);
    case CL_PIPE_PROPERTIES:
      return reply.list(std::vector<cl_pipe_properties>(pipe.hasProperties() ? 1 : 0));
    default:
      Reply::unknown();
  }
}

}  // namespace

extern "C" {

cl_mem clCreatePipe(cl_context handle, cl_mem_flags flags, cl_uint packetBytes, cl_uint capacity,
                    const cl_pipe_properties* properties, cl_int* code) {
  return guarded(code, [&] {
    constexpr cl_mem_flags kFlags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    auto& context = unwrap<Context>(handle);
    require((flags & ~kFlags) == 0, CL_INVALID_VALUE, "a pipe takes only CL_MEM_READ_WRITE and CL_MEM_HOST_NO_ACCESS");
    require(properties == nullptr || *properties == 0, CL_INVALID_VALUE, "there is no such pipe property");
    require(packetBytes > 0 && packetBytes <= kMaxPacketBytes && capacity > 0, CL_INVALID_PIPE_SIZE,
            "a size is 0, or the packet's is above CL_DEVICE_PIPE_MAX_PACKET_SIZE");
    require(capacity <= kMaxPipePackets && Pipe::bytesFor(packetBytes, capacity) <= Device::maxAllocationBytes(),
            CL_MEM_OBJECT_ALLOCATION_FAILURE,
            "the pipe has 2^30 packets or more, or is above CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    return give(*make<Pipe>(context, flags != 0 ? flags : kFlags, packetBytes, capacity, properties != nullptr));
  });
}

cl_int clGetPipeInfo(cl_mem handle, cl_pipe_info query, size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    const Memory& memory = unwrap<Memory>(handle);
    require(memory.isPipe(), CL_INVALID_MEM_OBJECT, "this is not a pipe");
    describePipe(static_cast<const Pipe&>(memory), query, {capacity, value, size});
  });
}

}  // extern "C"
}  // namespace weft::icd
