#include "conformance/support/kit.h"

namespace weft::test {

Failure::Failure(cl_int code, const std::string& what)
    : std::runtime_error("error " + std::to_string(code) + " from " + what), code(code) {}

void check(cl_int code, const std::string& what) {
  if (code != CL_SUCCESS) {
    throw Failure(code, what);
  }
}

cl_platform_id platform() {
  cl_platform_id first = nullptr;
  check(clGetPlatformIDs(1, &first, nullptr), "clGetPlatformIDs");
  return first;
}

cl_device_id device() {
  cl_device_id first = nullptr;
  check(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 1, &first, nullptr), "clGetDeviceIDs");
  return first;
}

cl_context context() {
  static const auto shared = create(clCreateContext, nullptr, 1, std::vector{device()}.data(), nullptr, nullptr);
  return shared;
}

cl_command_queue queue() {
  static const auto shared = create(clCreateCommandQueueWithProperties, context(), device(), nullptr);
  return shared;
}

void release(cl_context handle) { clReleaseContext(handle); }
void release(cl_device_id handle) { clReleaseDevice(handle); }
void release(cl_command_queue handle) { clReleaseCommandQueue(handle); }
void release(cl_mem handle) { clReleaseMemObject(handle); }
void release(cl_sampler handle) { clReleaseSampler(handle); }
void release(cl_program handle) { clReleaseProgram(handle); }
void release(cl_kernel handle) { clReleaseKernel(handle); }
void release(cl_event handle) { clReleaseEvent(handle); }

Owned<cl_program> programFrom(const std::string& source, cl_context in) {
  const char* text = source.c_str();
  return create(clCreateProgramWithSource, in, 1, &text, nullptr);
}

Program linkSources(const std::vector<std::string>& sources, const std::string& options) {
  std::vector<Owned<cl_program>> objects;
  for (const std::string& source : sources) {
    objects.push_back(programFrom(source));
    const cl_int code =
        clCompileProgram(objects.back(), 0, nullptr, options.c_str(), 0, nullptr, nullptr, nullptr, nullptr);
    check(code, buildLog(objects.back()));
  }
  const std::vector<cl_program> handles(objects.begin(), objects.end());
  return Program(create(clLinkProgram, context(), 0, nullptr, "", handles.size(), handles.data(), nullptr, nullptr));
}

std::string buildLog(cl_program program) {
  return info<std::string>(clGetProgramBuildInfo, program, device(), CL_PROGRAM_BUILD_LOG);
}

Program::Program(const std::string& source, const std::string& options) : Owned(programFrom(source)) {
  const cl_int code = clBuildProgram(*this, 0, nullptr, options.c_str(), nullptr, nullptr);
  check(code, "clBuildProgram:\n" + log());
}

std::string Program::log() const { return buildLog(*this); }

Kernel::Kernel(const Program& program, const std::string& name)
    : Owned(create(clCreateKernel, program, name.c_str())) {}

void Kernel::setBytes(cl_uint index, size_t size, const void* value) const {
  check(clSetKernelArg(*this, index, size, value), "clSetKernelArg " + std::to_string(index));
}

Owned<cl_event> Kernel::enqueue(const Range& range, cl_command_queue on, const std::vector<cl_event>& after) const {
  const auto orNull = [](const auto& list) { return list.empty() ? nullptr : list.data(); };
  cl_event event = nullptr;
  check(clEnqueueNDRangeKernel(on, *this, range.global.size(), orNull(range.offset), range.global.data(),
                               orNull(range.local), after.size(), orNull(after), &event),
        "clEnqueueNDRangeKernel");
  return Owned<cl_event>(event);
}

void Kernel::wait(cl_event event) { check(clWaitForEvents(1, &event), "clWaitForEvents"); }

}  // namespace weft::test
