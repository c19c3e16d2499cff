#include "bench/framework/opencl.h"

#include <map>
#include <string>
#include <vector>

namespace weft::bench {
namespace {

cl::NDRange toNdRange(Range range) {
  const auto [x, y, z] = range.extent;
  if (range.dimensions == 1) {
    return {static_cast<size_t>(x)};
  }
  return range.dimensions == 2 ? cl::NDRange(x, y) : cl::NDRange(x, y, z);
}

void check(cl_int code, const char* function) {
  if (code != CL_SUCCESS) {
    throw cl::Error(code, function);
  }
}

cl::Program createProgram(const cl::Context& context, std::string_view source) {
  if (!isSpirv(source)) {
    return {context, std::string(source)};
  }
  cl_int code = CL_SUCCESS;
  cl_program program = clCreateProgramWithIL(context(), source.data(), source.size(), &code);
  if (code == CL_INVALID_OPERATION) {
    throw Unsupported("the device takes no SPIR-V");
  }
  check(code, "clCreateProgramWithIL");
  return cl::Program(program);
}

class OpenClDevice final : public Device {
 public:
  explicit OpenClDevice(const cl::Device& device)
      : device_(device), context_(device), queue_(context_, device, cl_command_queue_properties{0}) {}

  void build(std::string_view source) override { program_ = buildProgram(context_, source, options_); }

  Memory allocate(size_t bytes, Access access) override {
    return keep(cl::Buffer(context_, access == Access::ReadOnly ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE, bytes), bytes);
  }

  Memory createImage(int width, int height, std::span<const std::byte> pixels) override {
    if (device_.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) {
      throw Unsupported("the device has no images");
    }
    const cl::Image2D image(context_, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_UNORM_INT8}, width, height,
                            0, const_cast<std::byte*>(pixels.data()));
    return keep(image, pixels.size());
  }

  Memory createPipe(int packetBytes, int capacity) override {
    if (limit(CL_DEVICE_MAX_PIPE_ARGS) == 0) {
      return Device::createPipe(packetBytes, capacity);
    }
    cl_int code = CL_SUCCESS;
    const cl::Memory pipe(clCreatePipe(context_(), 0, packetBytes, capacity, nullptr, &code), /*retainObject=*/false);
    check(code, "clCreatePipe");
    useOpenClC2();
    return keep(pipe, 0);
  }

  void createDeviceQueue() override {
    const cl_uint bytes = limit(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE);
    if (bytes == 0) {
      return Device::createDeviceQueue();
    }
    const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
        CL_QUEUE_SIZE, bytes, 0};
    cl_int code = CL_SUCCESS;
    deviceQueue_ = cl::CommandQueue(clCreateCommandQueueWithProperties(context_(), device_(), properties, &code));
    check(code, "clCreateCommandQueueWithProperties");
    useOpenClC2();
  }

  void write(Memory memory, std::span<const std::byte> from) override {
    queue_.enqueueWriteBuffer(buffer(memory), CL_TRUE, 0, from.size(), from.data());
  }

  void read(Memory memory, std::span<std::byte> into) override {
    queue_.enqueueReadBuffer(buffer(memory), CL_TRUE, 0, into.size(), into.data());
  }

  void fill(Memory memory, std::byte value) override {
    queue_.enqueueFillBuffer(buffer(memory), value, 0, memory.bytes);
  }

  void launch(std::string_view name, Range global, Range local, std::span<const Argument> arguments) override {
    cl::Kernel& kernel = kernelNamed(name);
    for (cl_uint index = 0; index < arguments.size(); ++index) {
      const Argument& argument = arguments[index];
      if (argument.kind == Argument::Kind::Memory) {
        kernel.setArg(index, objects_[argument.memory.index]);
      } else {
        kernel.setArg(index, argument.size, argument.kind == Argument::Kind::Value ? argument.value.data() : nullptr);
      }
    }
    queue_.enqueueNDRangeKernel(kernel, cl::NullRange, toNdRange(global), toNdRange(local));
  }

  void finish() override { queue_.finish(); }

 private:
  /// 0 on a device that is too old to know it.
  cl_uint limit(cl_device_info query) const {
    cl_uint value = 0;
    return clGetDeviceInfo(device_(), query, sizeof value, &value, nullptr) == CL_SUCCESS ? value : 0;
  }

  void useOpenClC2() { options_ = "-cl-std=CL2.0"; }

  Memory keep(const cl::Memory& object, size_t bytes) {
    objects_.push_back(object);
    return {objects_.size() - 1, bytes};
  }

  cl::Buffer buffer(Memory memory) const { return cl::Buffer(objects_[memory.index].get(), /*retainObject=*/true); }

  cl::Kernel& kernelNamed(std::string_view name) {
    auto found = kernels_.find(name);
    if (found == kernels_.end()) {
      found = kernels_.emplace(name, cl::Kernel(program_, std::string(name).c_str())).first;
    }
    return found->second;
  }

  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::CommandQueue deviceQueue_;
  std::string options_;
  cl::Program program_;
  std::map<std::string, cl::Kernel, std::less<>> kernels_;
  std::vector<cl::Memory> objects_;
};

}  // namespace

cl::Device firstDevice() {
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) {
    throw std::runtime_error("the OpenCL loader could not load the driver");
  }
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    cl_device_id device = nullptr;
    if (clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS) {
      return cl::Device(device);
    }
  }
  throw std::runtime_error("the driver offers no device");
}

bool isSpirv(std::string_view bytes) { return bytes.starts_with("\x03\x02\x23\x07"); }

cl::Program buildProgram(const cl::Context& context, std::string_view source, const std::string& options) {
  const cl::Program program = createProgram(context, source);
  try {
    program.build(options.c_str());
  } catch (const cl::BuildError& error) {
    const cl::BuildLogType logs = error.getBuildLog();
    throw std::runtime_error("the kernels do not build:\n" + (logs.empty() ? "" : logs.front().second));
  }
  return program;
}

std::unique_ptr<Device> openFirstDevice() { return std::make_unique<OpenClDevice>(firstDevice()); }

}  // namespace weft::bench
