#include "platform/kernel.h"

#include <cstring>

#include "icd/memory.h"
#include "platform/commands/queue.h"
#include "platform/memory/sampler.h"

namespace weft::icd {
namespace {

using compiler::Argument;

const Argument& argumentOf(const Kernel& kernel, cl_uint index) {
  require(index < kernel.signature().arguments.size(), CL_INVALID_ARG_INDEX, "the kernel has no such argument");
  return kernel.signature().arguments[index];
}

template <typename Handle>
Handle handleIn(size_t size, const void* value) {
  Handle handle = nullptr;
  require(size == sizeof(Handle), CL_INVALID_ARG_SIZE, "the size is not that of a handle");
  if (value != nullptr) {
    std::memcpy(static_cast<void*>(&handle), value, sizeof(Handle));
  }
  return handle;
}

void setBuffer(Kernel& kernel, cl_uint index, cl_mem handle) {
  if (handle == nullptr) {
    kernel.setSharedPointer(index, nullptr);
  } else {
    kernel.setMemory(index, unwrapBuffer(handle, kernel.context()));
  }
}

/// Any image suits an argument whose type is not known.
bool suits(const Image& image, std::string_view typeName) {
  constexpr std::pair<std::string_view, cl_mem_object_type> kTypes[] = {
      {"image1d_t", CL_MEM_OBJECT_IMAGE1D},
      {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
      {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
      {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
      {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D},
      {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
      {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
      {"image3d_t", CL_MEM_OBJECT_IMAGE3D}};
  const auto* known = std::ranges::find(kTypes, typeName, [](const auto& type) { return type.first; });
  return known == std::end(kTypes) ||
         (known->second == image.type() &&
          (!typeName.ends_with("_depth_t") || image.format().image_channel_order == CL_DEPTH));
}

void setImage(Kernel& kernel, cl_uint index, cl_mem handle) {
  const Argument& argument = argumentOf(kernel, index);
  Image& image = unwrapImage(handle, kernel.context());
  require(suits(image, argument.imageType.empty() ? argument.typeName : argument.imageType), CL_INVALID_MEM_OBJECT,
          "the argument needs another type of image");
  const cl_mem_flags forbidden = (argument.access == Argument::Access::ReadOnly ? CL_MEM_WRITE_ONLY : 0) |
                                 (argument.access == Argument::Access::WriteOnly ? CL_MEM_READ_ONLY : 0);
  require((image.flags() & forbidden) == 0, CL_INVALID_ARG_VALUE, "the image's flags forbid the argument's access");
  require(argument.access == Argument::Access::ReadOnly || image.format().image_channel_order != CL_sRGBA,
          CL_INVALID_ARG_VALUE, "kernels cannot write to an sRGB image");
  kernel.setMemory(index, image);
}

void setPipe(Kernel& kernel, cl_uint index, cl_mem handle) {
  auto& memory = unwrap<Memory>(handle, kernel.context());
  require(memory.isPipe(), CL_INVALID_MEM_OBJECT, "the argument needs a pipe");
  kernel.setMemory(index, memory);
}

void setQueue(Kernel& kernel, cl_uint index, cl_command_queue handle) {
  const Queue* queue = find<Queue>(handle);
  require(queue != nullptr && queue->isOnDevice() && &queue->context() == &kernel.context(), CL_INVALID_DEVICE_QUEUE,
          "the argument needs a device-side queue of the kernel's context");
  kernel.setValue(index, static_cast<const void*>(&queue));
}

}  // namespace

extern "C" {

cl_kernel clCreateKernel(cl_program handle, const char* name, cl_int* code) {
  return guarded(code, [&] {
    auto& program = unwrap<Program>(handle);
    require(name != nullptr, CL_INVALID_VALUE, "the name is null");
    return give(*make<Kernel>(program, name));
  });
}

cl_int clCreateKernelsInProgram(cl_program handle, cl_uint capacity, cl_kernel* handles, cl_uint* count) {
  return guarded([&] {
    auto& program = unwrap<Program>(handle);
    const std::vector<std::string> names = program.kernelNames();
    if (handles != nullptr) {
      require(capacity >= names.size(), CL_INVALID_VALUE, "there is no room for the kernels");
      std::vector<Ref<Kernel>> kernels;
      kernels.reserve(names.size());
      for (const std::string& name : names) {
        kernels.push_back(make<Kernel>(program, name));
      }
      std::ranges::transform(kernels, handles, [](const Ref<Kernel>& kernel) { return give(*kernel); });
    }
    store(count, names.size());
  });
}

cl_kernel clCloneKernel(cl_kernel handle, cl_int* code) {
  return guarded(code, [&] { return give(*make<Kernel>(&unwrap<Kernel>(handle))); });
}

cl_int clRetainKernel(cl_kernel handle) { return retainHandle<Kernel>(handle); }

cl_int clReleaseKernel(cl_kernel handle) { return releaseHandle<Kernel>(handle); }

cl_int clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void* value) {
  return guarded([&] {
    auto& kernel = unwrap<Kernel>(handle);
    const Argument& argument = argumentOf(kernel, index);
    switch (argument.kind) {
      case Argument::Kind::Value:
        require(value != nullptr, CL_INVALID_ARG_VALUE, "the value is null");
        require(size == argument.size, CL_INVALID_ARG_SIZE, "the size is not that of the argument's type");
        return kernel.setValue(index, value);
      case Argument::Kind::GlobalPointer:
      case Argument::Kind::ConstantPointer:
        return setBuffer(kernel, index, handleIn<cl_mem>(size, value));
      case Argument::Kind::LocalPointer:
        require(value == nullptr, CL_INVALID_ARG_VALUE, "a local argument takes a size and no value");
        return kernel.setLocalBytes(index, size);
      case Argument::Kind::Image:
        return setImage(kernel, index, handleIn<cl_mem>(size, value));
      case Argument::Kind::Pipe:
        return setPipe(kernel, index, handleIn<cl_mem>(size, value));
      case Argument::Kind::Queue:
        return setQueue(kernel, index, handleIn<cl_command_queue>(size, value));
      case Argument::Kind::Sampler:
        const uint64_t bits = unwrap<Sampler>(handleIn<cl_sampler>(size, value), kernel.context()).bits();
        return kernel.setValue(index, &bits);
    }
  });
}

cl_int clSetKernelArgSVMPointer(cl_kernel handle, cl_uint index, const void* pointer) {
  return guarded([&] {
    auto& kernel = unwrap<Kernel>(handle);
    const Argument::Kind kind = argumentOf(kernel, index).kind;
    require(kind == Argument::Kind::GlobalPointer || kind == Argument::Kind::ConstantPointer, CL_INVALID_ARG_VALUE,
            "the argument is not a global or constant pointer");
    kernel.setSharedPointer(index, pointer);
  });
}

/// There is nothing to note: a pointer that a kernel finds in memory is always taken to lead anywhere.
cl_int clSetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info name, size_t size, const void* value) {
  return guarded([&] {
    Kernel& kernel = unwrap<Kernel>(handle);
    constexpr std::array<cl_kernel_exec_info, 4> kFlags{
        CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
        CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL};
    constexpr cl_kernel_exec_info kDevicePointers = 0x5002;  // Newer than the system's header.
    const bool isList =
        name == CL_KERNEL_EXEC_INFO_SVM_PTRS || name == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL || name == kDevicePointers;
    require(isList || std::ranges::count(kFlags, name) > 0, CL_INVALID_VALUE, "there is no such setting");
    require(isList ? size % sizeof(void*) == 0 : size == sizeof(cl_bool), CL_INVALID_VALUE, "the size is wrong");
    require(value != nullptr || size == 0, CL_INVALID_VALUE, "the value is null");
    if (isList ? size > 0 : *static_cast<const cl_bool*>(value) != CL_FALSE) {
      kernel.allowIndirectAccess();
    }
  });
}

}  // extern "C"
}  // namespace weft::icd
