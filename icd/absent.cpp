// Optional parts of OpenCL 3.0 that Weft lacks. Each checks its first handle, and then gives the specification's error.

#include "icd/enqueue.h"
#include "platform/program.h"

namespace weft::icd {
namespace {

template <typename T>
cl_int refuse(const void* handle, cl_int code, const char* reason, const char* function = __builtin_FUNCTION()) {
  const auto body = [&] {
    unwrap<T>(handle);
    fail(code, reason);
  };
  return guarded(body, function);
}

}  // namespace

extern "C" {

cl_mem clCreatePipe(cl_context context, cl_mem_flags /*flags*/, cl_uint /*packetSize*/, cl_uint /*packets*/,
                    const cl_pipe_properties* /*properties*/, cl_int* code) {
  store(code, refuse<Context>(context, CL_INVALID_OPERATION, "there are no pipes"));
  return nullptr;
}

cl_int clGetPipeInfo(cl_mem /*pipe*/, cl_pipe_info /*query*/, size_t /*capacity*/, void* /*value*/, size_t* /*size*/) {
  return CL_INVALID_MEM_OBJECT;
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id /*device*/, cl_command_queue /*queue*/) {
  return refuse<Context>(context, CL_INVALID_OPERATION, "there are no device-side queues");
}

cl_int clSetProgramReleaseCallback(cl_program program, void(CL_CALLBACK* /*notify*/)(cl_program, void*),
                                   void* /*userData*/) {
  return refuse<Program>(program, CL_INVALID_OPERATION, "program-scope variables have no destructors");
}

}  // extern "C"
}  // namespace weft::icd
