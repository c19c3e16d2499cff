#include "icd/dispatch.h"
#include "icd/extensions.h"
#include "icd/reply.h"
#include "platform/version.h"

namespace weft::icd {
namespace {

void describePlatform(cl_platform_info query, const Reply& reply) {
  switch (query) {
    case CL_PLATFORM_PROFILE:
      return reply.text("FULL_PROFILE");
    case CL_PLATFORM_VERSION:
      return reply.text(std::string("OpenCL 3.1 Weft ") + releaseVersion());
    case CL_PLATFORM_NUMERIC_VERSION:
      return reply.as<cl_version>(CL_MAKE_VERSION(3, 1, 0));
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
      return reply.text("Weft");
    case CL_PLATFORM_EXTENSIONS:
      return reply.text(joinNames(allExtensions()));
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
      return reply.list(allExtensions());
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
      return reply.as<cl_ulong>(1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
      return reply.text("WEFT");
    default:
      Reply::unknown();
  }
}

}  // namespace

extern "C" {

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return guarded([&] {
    require(platforms != nullptr ? capacity > 0 : count != nullptr, CL_INVALID_VALUE, "there is no room for an answer");
    store(platforms, handleOf(&thePlatform()));
    store(count, 1);
  });
}

[[gnu::visibility("default")]] cl_int clGetPlatformInfo(cl_platform_id handle, cl_platform_info query, size_t capacity,
                                                        void* value, size_t* size) {
  return guarded([&] {
    checkPlatform(handle);
    describePlatform(query, {capacity, value, size});
  });
}

cl_int clUnloadPlatformCompiler(cl_platform_id handle) {
  return guarded([&] { unwrap<Platform>(handle); });
}

cl_int clUnloadCompiler() { return CL_SUCCESS; }

}  // extern "C"
}  // namespace weft::icd
