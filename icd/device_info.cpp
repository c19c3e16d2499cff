// Each function answers the queries on one topic, and passes the others on to the next.

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/nil_generator.hpp>

#include "compiler/language.h"
#include "compiler/native.h"
#include "compiler/spirv.h"
#include "icd/device.h"
#include "icd/dispatch.h"
#include "icd/extensions.h"
#include "icd/mutable_dispatch.h"
#include "icd/reply.h"
#include "platform/limits.h"
#include "platform/machine.h"
#include "platform/settings.h"
#include "platform/version.h"

namespace weft::icd {
namespace {

/// Newer than the system's header.
constexpr cl_device_info kKernelClockQuery = 0x1076;
constexpr cl_bitfield kEveryClockScope = 0b111;
constexpr cl_device_info kCommandBufferQueuePropertiesQuery = 0x129A;
constexpr cl_device_info kSingleAtomicsQuery = 0x4231;
constexpr cl_device_info kDoubleAtomicsQuery = 0x4232;
constexpr cl_device_info kHalfAtomicsQuery = 0x4233;
constexpr cl_device_info kSpirvInstructionSetsQuery = 0x12B9;
constexpr cl_device_info kSpirvExtensionsQuery = 0x12BA;
constexpr cl_device_info kSpirvCapabilitiesQuery = 0x12BB;

/// `bits`, if the language has `feature`.
cl_bitfield given(std::string_view feature, cl_bitfield bits) { return languageHas(feature) ? bits : 0; }

void describeAbsences(cl_device_info query, const Reply& reply) {
  switch (query) {
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
      return reply.flag(false);
    case CL_DEVICE_BUILT_IN_KERNELS:
      return reply.text("");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
      return reply.nothing();
    default:
      Reply::unknown();
  }
}

void describePipesAndQueues(cl_device_info query, const Reply& reply) {
  switch (query) {
    case CL_DEVICE_PIPE_SUPPORT:
      return reply.flag(true);
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
      return reply.as<cl_uint>(128);
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
      return reply.as<cl_uint>(kMaxPacketBytes);
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
      return reply.as<cl_uint>(kUsualDeviceQueueBytes);
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
      return reply.as<cl_uint>(kMaxDeviceQueueBytes);
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
      return reply.as<cl_uint>(kMaxDeviceEvents);
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
      return reply.as<cl_command_queue_properties>(kQueueFlags);
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
      return reply.as<cl_bitfield>(CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT);
    default:
      return describeAbsences(query, reply);
  }
}

void describeSpirv(cl_device_info query, const Reply& reply) {
  const auto listAll = [&](auto items) { reply.list(std::vector(items.begin(), items.end())); };
  switch (query) {
    case CL_DEVICE_IL_VERSION:
    case CL_DEVICE_ILS_WITH_VERSION: {
      std::string names;
      std::vector<cl_name_version> versions;
      for (unsigned minor = 0; minor <= compiler::kLastSpirvMinorVersion; ++minor) {
        names += (minor == 0 ? "SPIR-V_1." : " SPIR-V_1.") + std::to_string(minor);
        versions.push_back(nameVersion("SPIR-V", CL_MAKE_VERSION(1, minor, 0)));
      }
      return query == CL_DEVICE_IL_VERSION ? reply.text(names) : reply.list(versions);
    }
    case kSpirvInstructionSetsQuery:
      return listAll(compiler::spirvInstructionSets());
    case kSpirvExtensionsQuery:
      return listAll(compiler::spirvExtensions());
    case kSpirvCapabilitiesQuery:
      return listAll(compiler::spirvCapabilities());
    default:
      return describePipesAndQueues(query, reply);
  }
}

void describeImages(cl_device_info query, const Reply& reply) {
  switch (query) {
    case CL_DEVICE_IMAGE_SUPPORT:
      return reply.flag(true);
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_SAMPLERS:
      return reply.as<cl_uint>(128);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
      return reply.as<size_t>(kMaxImageSide);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
      return reply.as<size_t>(kMaxVolumeSide);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
      return reply.as<size_t>(kMaxImageBufferPixels);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
      return reply.as<size_t>(kMaxImageLayers);
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
      return reply.as<cl_uint>(1);
    default:
      return describeSpirv(query, reply);
  }
}

/// Where work-items fill a register's lanes, each has one, as on a GPU. hashcat sizes its vectors by this.
cl_uint lanesPerWorkItem(unsigned laneBytes) {
  const bool sharesRegisters = settings().executor == Settings::Executor::Loop && settings().code.vectorize;
  return sharesRegisters ? 1 : std::min(compiler::vectorBytes(settings().code) / laneBytes, 16U);
}

void describeArithmetic(cl_device_info query, const Reply& reply) {
  constexpr cl_device_fp_config kIeee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;
  constexpr cl_device_fp_config kDirected = CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
  switch (query) {
    // Work-items become the lanes, so a kernel does best to use scalars.
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
      return reply.as<cl_uint>(1);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
      return reply.as<cl_uint>(given("cl_khr_fp16", 1));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
      return reply.as<cl_uint>(lanesPerWorkItem(1));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
      return reply.as<cl_uint>(lanesPerWorkItem(2));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
      return reply.as<cl_uint>(lanesPerWorkItem(4));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
      return reply.as<cl_uint>(lanesPerWorkItem(8));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
      return reply.as<cl_uint>(given("cl_khr_fp16", lanesPerWorkItem(4)));
    case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
      return reply.as<cl_bitfield>(given(
          kDotProductExtension,
          CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR | CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR));
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
      return reply.as<cl_device_integer_dot_product_acceleration_properties_khr>({});
    case CL_DEVICE_HALF_FP_CONFIG:
      return reply.as<cl_device_fp_config>(given("cl_khr_fp16", kIeee));
    case CL_DEVICE_SINGLE_FP_CONFIG:
      return reply.as<cl_device_fp_config>(kIeee | kDirected | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
      return reply.as<cl_device_fp_config>(kIeee | kDirected);
    default:
      return describeImages(query, reply);
  }
}

void describeLanguage(cl_device_info query, const Reply& reply) {
  constexpr cl_bitfield kAtomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
  // Loads and stores, sums, and minima and maxima; in global memory and, 16 bits up, in local memory.
  constexpr cl_bitfield kEveryFloatAtomic = 0b111 | 0b111 << 16;
  const auto optionalAtomics = [] {
    return given("__opencl_c_atomic_order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL) |
           given("__opencl_c_atomic_order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST) |
           given("__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE) |
           given("__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES);
  };
  const auto version = [](unsigned major, unsigned minor) {
    return nameVersion("OpenCL C", CL_MAKE_VERSION(major, minor, 0));
  };
  switch (query) {
    case CL_DEVICE_OPENCL_C_VERSION:
      return reply.text("OpenCL C 1.2 Weft");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return reply.list(
          std::vector{version(1, 0), version(1, 1), version(1, 2), version(2, 0), version(3, 0), version(3, 1)});
    case CL_DEVICE_OPENCL_C_FEATURES:
      return reply.list(languageFeatures());
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
      return reply.as<cl_bitfield>(kAtomics | optionalAtomics());
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return reply.as<cl_bitfield>(kAtomics | optionalAtomics() | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                   CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
    case kSingleAtomicsQuery:
    case kDoubleAtomicsQuery:
    case kHalfAtomicsQuery:
      return reply.as<cl_bitfield>(given("cl_ext_float_atomics", kEveryFloatAtomic));
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
      return reply.flag(true);
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
      return reply.flag(languageHas("__opencl_c_work_group_collective_functions"));
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
      return reply.flag(languageHas("__opencl_c_generic_address_space"));
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
      return reply.as<cl_uint>(given("__opencl_c_subgroups", kMaxGroupSize / kDefaultSubGroupSize));
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
      return reply.as<decltype(compiler::kSubGroupSizes)>(compiler::kSubGroupSizes);
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
      return reply.as<size_t>(given("__opencl_c_program_scope_global_variables", size_t{16} << 20));
    case CL_DEVICE_PRINTF_BUFFER_SIZE:
      return reply.as<size_t>(size_t{16} << 20);
    default:
      return describeArithmetic(query, reply);
  }
}

void describeMemory(cl_device_info query, const Reply& reply) {
  switch (query) {
    case CL_DEVICE_ADDRESS_BITS:
      return reply.as<cl_uint>(64);
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
      return reply.flag(true);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
      return reply.as<cl_ulong>(usableMemoryBytes());
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return reply.as<cl_ulong>(Device::maxAllocationBytes());
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
      return reply.as<cl_device_mem_cache_type>(CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
      return reply.as<cl_uint>(cacheLineBytes());
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
      return reply.as<cl_ulong>(lastLevelCacheBytes());
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
      return reply.as<cl_uint>(kMaxAlignment * 8);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:
      return reply.as<cl_uint>(kMaxAlignment);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
      return reply.as<cl_ulong>(uint64_t{16} << 20);
    case CL_DEVICE_MAX_CONSTANT_ARGS:
      return reply.as<cl_uint>(128);
    case CL_DEVICE_MAX_PARAMETER_SIZE:
      return reply.as<size_t>(4096);
    case CL_DEVICE_LOCAL_MEM_TYPE:
      return reply.as<cl_device_local_mem_type>(settings().posesAsGpu ? CL_LOCAL : CL_GLOBAL);
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return reply.as<cl_ulong>(kLocalMemoryBytes);
    case CL_DEVICE_SVM_CAPABILITIES:  // NOLINT(bugprone-branch-clone): the bits of the next match by chance.
      return reply.as<cl_device_svm_capabilities>(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
                                                  CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS);
    case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL:
      return reply.as<cl_device_unified_shared_memory_capabilities_intel>(
          CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
          CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL);
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:
      return reply.as<cl_uint>(0);  // That of the type.
    default:
      return describeLanguage(query, reply);
  }
}

Device::Partition kindsOfPartition(const Device& device) {
  if (device.computeUnits() == 1) {
    return {0};
  }
  Device::Partition kinds{CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS};
  if (device.affinityDomains() != 0) {
    kinds.push_back(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
  }
  return kinds;
}

void describeExecution(Device& device, cl_device_info query, const Reply& reply) {
  switch (query) {
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return reply.as<cl_uint>(device.computeUnits());
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
      return reply.as<cl_uint>(processor().megahertz);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
      return reply.as<cl_uint>(3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return reply.as<Size3>({kMaxGroupSize, kMaxGroupSize, kMaxGroupSize});
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return reply.as<size_t>(kMaxGroupSize);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return reply.as<size_t>(kPreferredGroupMultiple);
    case CL_DEVICE_EXECUTION_CAPABILITIES:
      return reply.as<cl_device_exec_capabilities>(CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL);
    case CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR:
      return reply.as<cl_bitfield>(CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
                                   CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR |
                                   CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR);
    case CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR:
      return reply.as<cl_command_queue_properties>(0);
    case kCommandBufferQueuePropertiesQuery:
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
      return reply.as<cl_command_queue_properties>(kQueueFlags);
    case CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR:
      return reply.as<cl_bitfield>(kUpdatableFields);
    case kKernelClockQuery:
      return reply.as<cl_bitfield>(kEveryClockScope);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
      return reply.as<size_t>(1);
    case CL_DEVICE_PARENT_DEVICE:
      return reply.object(device.parent());
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
      return reply.as<cl_uint>(device.computeUnits() > 1 ? device.computeUnits() : 0);
    case CL_DEVICE_PARTITION_PROPERTIES:
      return reply.list(kindsOfPartition(device));
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
      return reply.as<cl_device_affinity_domain>(device.affinityDomains());
    case CL_DEVICE_PARTITION_TYPE:
      return reply.list(device.partition());
    default:
      return describeMemory(query, reply);
  }
}

using Uuid = std::array<cl_uchar, CL_UUID_SIZE_KHR>;

/// The same for the same name, in every release.
Uuid uuidOf(const std::string& name) {
  Uuid bytes;
  std::ranges::copy(boost::uuids::name_generator_sha1(boost::uuids::nil_uuid())(name), bytes.begin());
  return bytes;
}

void describeIdentity(Device& device, cl_device_info query, const Reply& reply) {
  switch (query) {
    case CL_DEVICE_TYPE:
      return reply.as<cl_device_type>(Device::type());
    case CL_DEVICE_NAME:
      return reply.text("Weft on " + processor().name);
    case CL_DEVICE_VENDOR:
      return reply.text("Weft");
    case CL_DEVICE_VENDOR_ID:
      return reply.as<cl_uint>(0);  // Khronos has assigned none.
    case CL_DEVICE_UUID_KHR:
      return reply.as<Uuid>(uuidOf(device.lastingName()));
    case CL_DRIVER_UUID_KHR:
      return reply.as<Uuid>(uuidOf("Weft " + driverVersion()));
    case CL_DEVICE_LUID_VALID_KHR:
      return reply.flag(false);
    case CL_DEVICE_LUID_KHR:
      return reply.as<std::array<cl_uchar, CL_LUID_SIZE_KHR>>({});
    case CL_DEVICE_NODE_MASK_KHR:
      return reply.as<cl_uint>(0);
    case CL_DEVICE_PLATFORM:
      return reply.object(&thePlatform());
    case CL_DEVICE_PROFILE:
      return reply.text("FULL_PROFILE");
    case CL_DEVICE_VERSION:
      return reply.text("OpenCL 3.1 Weft");
    case CL_DEVICE_NUMERIC_VERSION:
      return reply.as<cl_version>(CL_MAKE_VERSION(3, 1, 0));
    case CL_DRIVER_VERSION:
      // Applications keep binaries by this, and those of an ordinary run have no lines for a tool to report.
      return reply.text(driverVersion() + std::string(settings().debugOption()));
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
      return reply.text("v0000-01-01-00");  // In the required form, but no real version: Weft is not certified.
    case CL_DEVICE_EXTENSIONS:
      return reply.text(joinNames(allExtensions()));
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
      return reply.list(allExtensions());
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
      return reply.flag(true);
    case CL_DEVICE_REFERENCE_COUNT:
      return reply.as<cl_uint>(device.parent() != nullptr ? referenceCount(device) : 1);
    default:
      return describeExecution(device, query, reply);
  }
}

}  // namespace

extern "C" cl_int clGetDeviceInfo(cl_device_id handle, cl_device_info query, size_t capacity, void* value,
                                  size_t* size) {
  return guarded([&] { describeIdentity(unwrap<Device>(handle), query, {capacity, value, size}); });
}

}  // namespace weft::icd
