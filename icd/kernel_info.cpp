#include "icd/reply.h"
#include "platform/kernel.h"
#include "platform/limits.h"

namespace weft::icd {
namespace {

using compiler::Argument;
using executors::divideUp;

void describeKernel(Kernel& kernel, cl_kernel_info query, const Reply& reply) {
  switch (query) {
    case CL_KERNEL_FUNCTION_NAME:
      return reply.text(kernel.signature().name);
    case CL_KERNEL_NUM_ARGS:
      return reply.as<cl_uint>(kernel.signature().arguments.size());
    case CL_KERNEL_REFERENCE_COUNT:
      return reply.as<cl_uint>(referenceCount(kernel));
    case CL_KERNEL_CONTEXT:
      return reply.object(&kernel.context());
    case CL_KERNEL_PROGRAM:
      return reply.object(&kernel.program());
    case CL_KERNEL_ATTRIBUTES:
      return reply.text(kernel.program().source() ? kernel.signature().attributes : "");
    default:
      Reply::unknown();
  }
}

cl_kernel_arg_address_qualifier addressSpaceOf(Argument::Kind kind) {
  switch (kind) {
    case Argument::Kind::GlobalPointer:
    case Argument::Kind::Image:
    case Argument::Kind::Pipe:
      return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case Argument::Kind::ConstantPointer:
      return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case Argument::Kind::LocalPointer:
      return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default:
      return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

void describeArgument(const Argument& argument, cl_kernel_arg_info query, const Reply& reply) {
  constexpr std::array kAccesses{CL_KERNEL_ARG_ACCESS_NONE, CL_KERNEL_ARG_ACCESS_READ_ONLY,
                                 CL_KERNEL_ARG_ACCESS_WRITE_ONLY, CL_KERNEL_ARG_ACCESS_READ_WRITE};
  switch (query) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return reply.as<cl_kernel_arg_address_qualifier>(addressSpaceOf(argument.kind));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return reply.as<cl_kernel_arg_access_qualifier>(kAccesses.at(static_cast<size_t>(argument.access)));
    case CL_KERNEL_ARG_TYPE_NAME:
      return reply.text(argument.typeName);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return reply.as<cl_kernel_arg_type_qualifier>(
          (argument.isConst ? CL_KERNEL_ARG_TYPE_CONST : 0) |
          (argument.kind == Argument::Kind::Pipe ? CL_KERNEL_ARG_TYPE_PIPE : 0) |
          (argument.isRestrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
          (argument.isVolatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0));
    case CL_KERNEL_ARG_NAME:
      return reply.text(argument.name);
    default:
      Reply::unknown();
  }
}

struct KernelOnDevice {
  const compiler::KernelSignature& signature;
  uint64_t maxGroupSize;
  uint64_t localBytes;
};

/// The device may be left out if there is only one.
KernelOnDevice unwrapKernelOn(cl_kernel handle, cl_device_id deviceHandle) {
  const Kernel& kernel = unwrap<Kernel>(handle);
  const Program& program = kernel.program();
  const Device& device = deviceHandle != nullptr ? unwrap<Device>(deviceHandle) : *program.devices().front();
  require(deviceHandle != nullptr ? program.isFor(device) : program.devices().size() == 1, CL_INVALID_DEVICE,
          "the device is not one of the kernel's");
  return {kernel.signatureOn(device), kernel.maxGroupSize(device), kernel.localBytes(device)};
}

uint64_t largestGroup(const KernelOnDevice& kernel) {
  const std::optional<Size3>& required = kernel.signature.requiredLocalSize;
  return required ? std::min(volume(*required), kMaxGroupSize) : kernel.maxGroupSize;
}

void describeGroups(const KernelOnDevice& kernel, cl_kernel_work_group_info query, const Reply& reply) {
  switch (query) {
    case CL_KERNEL_WORK_GROUP_SIZE:
      return reply.as<size_t>(largestGroup(kernel));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
      return reply.as<Size3>(kernel.signature.requiredLocalSize.value_or(Size3{}));
    case CL_KERNEL_LOCAL_MEM_SIZE:
      return reply.as<cl_ulong>(kernel.localBytes);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return reply.as<size_t>(
          std::min(std::max<size_t>(kPreferredGroupMultiple, kernel.signature.subGroupSize), largestGroup(kernel)));
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL:  // Registers are not allotted until a launch, so this is the nearest figure.
    case CL_KERNEL_PRIVATE_MEM_SIZE:
      return reply.as<cl_ulong>(kernel.signature.privateBytes);
    default:
      Reply::unknown();
  }
}

/// Of one to three sizes.
size_t countSizes(size_t bytes) {
  require(bytes > 0 && bytes <= sizeof(Size3) && bytes % sizeof(size_t) == 0, CL_INVALID_VALUE,
          "there must be one to three sizes");
  return bytes / sizeof(size_t);
}

/// All zeros if there is none.
Size3 localSizeWith(const KernelOnDevice& kernel, size_t subGroups, size_t dimensions) {
  const compiler::KernelSignature& signature = kernel.signature;
  if (subGroups == 0 || subGroups > divideUp(largestGroup(kernel), signature.subGroupSize)) {
    return {};
  }
  const Size3 size = signature.requiredLocalSize.value_or(
      Size3{std::min(subGroups * signature.subGroupSize, largestGroup(kernel)), 1, 1});
  const bool fits = std::all_of(size.begin() + dimensions, size.end(), [](uint64_t extent) { return extent == 1; });
  return fits && divideUp(volume(size), signature.subGroupSize) == subGroups ? size : Size3{};
}

void describeSubGroups(const KernelOnDevice& kernel, cl_kernel_sub_group_info query, size_t inputBytes,
                       const size_t* input, size_t capacity, const Reply& reply) {
  const size_t subGroupSize = kernel.signature.subGroupSize;
  const auto inputVolume = [&] {
    require(input != nullptr, CL_INVALID_VALUE, "the query needs an input");
    Size3 size{1, 1, 1};
    std::copy_n(input, countSizes(inputBytes), size.begin());
    return volume(size);
  };
  switch (query) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
      inputVolume();
      return reply.as<size_t>(subGroupSize);
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
      return reply.as<size_t>(divideUp(inputVolume(), subGroupSize));
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
      require(inputBytes == sizeof(size_t), CL_INVALID_VALUE, "the input must be one count");
      const size_t dimensions = countSizes(capacity > 0 ? capacity : sizeof(Size3));
      const Size3 size = localSizeWith(kernel, inputVolume(), dimensions);
      return reply.list(std::vector(size.begin(), size.begin() + dimensions));
    }
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
      return reply.as<size_t>(divideUp(largestGroup(kernel), subGroupSize));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
      return reply.as<size_t>(compiler::requiredSubGroupCount(kernel.signature).value_or(0));
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
      return reply.as<size_t>(
          kernel.signature.attributes.find("intel_reqd_sub_group_size") != std::string::npos ? subGroupSize : 0);
    default:
      Reply::unknown();
  }
}

}  // namespace

extern "C" {

cl_int clGetKernelInfo(cl_kernel handle, cl_kernel_info query, size_t capacity, void* value, size_t* size) {
  return guarded([&] { describeKernel(unwrap<Kernel>(handle), query, {capacity, value, size}); });
}

cl_int clGetKernelArgInfo(cl_kernel handle, cl_uint index, cl_kernel_arg_info query, size_t capacity, void* value,
                          size_t* size) {
  return guarded([&] {
    const Kernel& kernel = unwrap<Kernel>(handle);
    const std::vector<Argument>& arguments = kernel.signature().arguments;
    require(index < arguments.size(), CL_INVALID_ARG_INDEX, "the kernel has no such argument");
    describeArgument(arguments[index], query, {capacity, value, size});
  });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel handle, cl_device_id device, cl_kernel_work_group_info query, size_t capacity,
                                void* value, size_t* size) {
  return guarded([&] { describeGroups(unwrapKernelOn(handle, device), query, {capacity, value, size}); });
}

cl_int clGetKernelSubGroupInfo(cl_kernel handle, cl_device_id device, cl_kernel_sub_group_info query, size_t inputBytes,
                               const void* input, size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    describeSubGroups(unwrapKernelOn(handle, device), query, inputBytes, static_cast<const size_t*>(input), capacity,
                      {capacity, value, size});
  });
}

}  // extern "C"
}  // namespace weft::icd
