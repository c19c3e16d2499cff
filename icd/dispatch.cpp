// How the loader finds the entry points.

#include "icd/dispatch.h"

#include <bit>
#include <string_view>

#include "icd/control.h"
#include "icd/extensions.h"

// clang-format off
#define WEFT_ENTRY_POINTS(X) \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateContext) \
  X(clCreateContextFromType) X(clRetainContext) X(clReleaseContext) X(clGetContextInfo) X(clCreateCommandQueue) \
  X(clRetainCommandQueue) X(clReleaseCommandQueue) X(clGetCommandQueueInfo) X(clCreateBuffer) X(clCreateImage2D) \
  X(clCreateImage3D) X(clRetainMemObject) X(clReleaseMemObject) X(clGetSupportedImageFormats) X(clGetMemObjectInfo) \
  X(clGetImageInfo) X(clCreateSampler) X(clRetainSampler) X(clReleaseSampler) X(clGetSamplerInfo) \
  X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clRetainProgram) X(clReleaseProgram) X(clBuildProgram) \
  X(clUnloadCompiler) X(clGetProgramInfo) X(clGetProgramBuildInfo) X(clCreateKernel) X(clCreateKernelsInProgram) \
  X(clRetainKernel) X(clReleaseKernel) X(clSetKernelArg) X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) \
  X(clWaitForEvents) X(clGetEventInfo) X(clRetainEvent) X(clReleaseEvent) X(clGetEventProfilingInfo) X(clFlush) \
  X(clFinish) X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueReadImage) \
  X(clEnqueueWriteImage) X(clEnqueueCopyImage) X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) \
  X(clEnqueueMapBuffer) X(clEnqueueMapImage) X(clEnqueueUnmapMemObject) X(clEnqueueNDRangeKernel) X(clEnqueueTask) \
  X(clEnqueueNativeKernel) X(clEnqueueMarker) X(clEnqueueWaitForEvents) X(clEnqueueBarrier) \
  X(clGetExtensionFunctionAddress) X(clSetEventCallback) X(clCreateSubBuffer) X(clSetMemObjectDestructorCallback) \
  X(clCreateUserEvent) X(clSetUserEventStatus) X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) \
  X(clEnqueueCopyBufferRect) X(clCreateSubDevices) X(clRetainDevice) X(clReleaseDevice) X(clCreateImage) \
  X(clCreateProgramWithBuiltInKernels) X(clCompileProgram) X(clLinkProgram) X(clUnloadPlatformCompiler) \
  X(clGetKernelArgInfo) X(clEnqueueFillBuffer) X(clEnqueueFillImage) X(clEnqueueMigrateMemObjects) \
  X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) X(clGetExtensionFunctionAddressForPlatform) \
  X(clCreateCommandQueueWithProperties) X(clCreatePipe) X(clGetPipeInfo) X(clSVMAlloc) X(clSVMFree) \
  X(clEnqueueSVMFree) X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) X(clEnqueueSVMMap) X(clEnqueueSVMUnmap) \
  X(clCreateSamplerWithProperties) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) X(clCloneKernel) \
  X(clCreateProgramWithIL) X(clEnqueueSVMMigrateMem) X(clGetDeviceAndHostTimer) X(clGetHostTimer) \
  X(clGetKernelSubGroupInfo) X(clSetDefaultDeviceCommandQueue) X(clSetProgramReleaseCallback) \
  X(clSetProgramSpecializationConstant) X(clCreateBufferWithProperties) X(clCreateImageWithProperties) \
  X(clSetContextDestructorCallback)

/// The loader calls through the table unchecked, so the slots of extensions that Weft lacks need filling too.
#define WEFT_ABSENT_ENTRY_POINTS(X) \
  X(clCreateFromGLBuffer) X(clCreateFromGLTexture2D) X(clCreateFromGLTexture3D) X(clCreateFromGLRenderbuffer) \
  X(clGetGLObjectInfo) X(clGetGLTextureInfo) X(clEnqueueAcquireGLObjects) X(clEnqueueReleaseGLObjects) \
  X(clGetGLContextInfoKHR) X(clCreateEventFromGLsyncKHR) X(clCreateFromGLTexture) X(clCreateFromEGLImageKHR) \
  X(clEnqueueAcquireEGLObjectsKHR) X(clEnqueueReleaseEGLObjectsKHR) X(clCreateEventFromEGLSyncKHR) \
  X(clCreateSubDevicesEXT) X(clSetCommandQueueProperty)
// clang-format on

namespace weft::icd {

const control::Control* getControl();

namespace {

template <typename Result, typename... Parameters>
Result CL_API_CALL absent([[maybe_unused]] Parameters... parameters) {
  if constexpr (std::is_pointer_v<Result>) {
    store(std::get<sizeof...(Parameters) - 1>(std::tuple(parameters...)), CL_INVALID_OPERATION);
    return nullptr;
  } else {
    return CL_INVALID_OPERATION;
  }
}

struct DispatchTable : cl_icd_dispatch {
  DispatchTable() : cl_icd_dispatch{} {
#define WEFT_FILL(name) name = ::name;
#define WEFT_FILL_ABSENT(name) name = absent;
    WEFT_ENTRY_POINTS(WEFT_FILL)
    WEFT_ABSENT_ENTRY_POINTS(WEFT_FILL_ABSENT)
    clGetKernelSubGroupInfoKHR = ::clGetKernelSubGroupInfo;
    clRetainDeviceEXT = ::clRetainDevice;
    clReleaseDeviceEXT = ::clReleaseDevice;
  }

  /// The slot that OpenCL 3.1 adds, which newer loaders assume.
  decltype(&::clGetKernelSuggestedLocalWorkSizeKHR) suggestLocalSize = ::clGetKernelSuggestedLocalWorkSizeKHR;
};

static_assert(sizeof(DispatchTable) == 150 * sizeof(void*));

cl_int setDevicePointer(cl_kernel kernel, cl_uint index, cl_ulong address) {
  const cl_int code = clSetKernelArgSVMPointer(kernel, index, std::bit_cast<const void*>(address));
  // Any address will do, so this is about the argument's type, for which the extension has the other code.
  return code == CL_INVALID_ARG_VALUE ? CL_INVALID_ARG_INDEX : code;
}

void* extensionFunction(std::string_view name) {
  std::vector<NamedFunction> functions{
      {"clIcdGetPlatformIDsKHR", clIcdGetPlatformIDsKHR},
      {"clGetPlatformInfo", clGetPlatformInfo},
      {"clGetKernelSuggestedLocalWorkSize", clGetKernelSuggestedLocalWorkSizeKHR},
      {"clGetKernelSuggestedLocalWorkSizeKHR", clGetKernelSuggestedLocalWorkSizeKHR},
      {"clCreateCommandQueueWithPropertiesKHR", clCreateCommandQueueWithProperties},
      {"clCreateProgramWithILKHR", clCreateProgramWithIL},
      {"clGetKernelSubGroupInfoKHR", clGetKernelSubGroupInfo},
      {"clSetKernelArgDevicePointerEXT", setDevicePointer},
      {control::kFunctionName, getControl},
  };
  std::ranges::copy(mutableDispatchFunctions(), std::back_inserter(functions));
  std::ranges::copy(commandBufferFunctions(), std::back_inserter(functions));
  std::ranges::copy(globalVariableFunctions(), std::back_inserter(functions));
  std::ranges::copy(unifiedMemoryFunctions(), std::back_inserter(functions));
  const auto found = std::ranges::find(functions, name, &NamedFunction::name);
  return found != functions.end() ? found->address : nullptr;
}

}  // namespace

Platform& thePlatform() {
  static Platform& ready = []() -> Platform& {
    static const DispatchTable table;
    Handle::useDispatchTable(&table);
    return Platform::get();
  }();
  return ready;
}

void checkPlatform(cl_platform_id handle) {
  if (handle != nullptr) {
    unwrap<Platform>(handle);
  }
}

extern "C" {

[[gnu::visibility("default")]] cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id* platforms,
                                                             cl_uint* count) {
  return clGetPlatformIDs(capacity, platforms, count);
}

[[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) {
  return guarded(nullptr, [&] { return extensionFunction(name != nullptr ? name : ""); });
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id handle, const char* name) {
  return find<Platform>(handle) != nullptr ? clGetExtensionFunctionAddress(name) : nullptr;
}

}  // extern "C"
}  // namespace weft::icd
