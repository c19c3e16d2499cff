#include "icd/memory.h"

#include <bit>
#include <cstring>

#include "icd/enqueue.h"
#include "icd/reply.h"
#include "platform/commands/hold.h"
#include "platform/commands/transfer.h"

namespace weft::icd {
namespace {

constexpr cl_mem_flags kKernelAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags kHostAccess = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags kStorage = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// Of cl_ext_buffer_device_address, which is newer than the system's header.
constexpr cl_mem_properties kFixedAddressProperty = 0x5000;
constexpr cl_mem_info kDeviceAddressQuery = 0x5001;

/// No buffer ever moves, but only one that was made with this property may be asked for its address.
bool hasFixedAddress(const Memory& memory) {
  const Memory::Description& description = memory.description();
  return description.parent ? memory.isBuffer() && hasFixedAddress(*description.parent)
                            : description.properties.size() > 1 && description.properties[1] == CL_TRUE;
}

void describeMemory(Memory& memory, cl_mem_info query, const Reply& reply) {
  const Memory::Description& description = memory.description();
  const bool isBorrowed = (memory.flags() & CL_MEM_USE_HOST_PTR) != 0;
  switch (query) {
    case CL_MEM_TYPE:
      return reply.as<cl_mem_object_type>(description.type);
    case CL_MEM_FLAGS:
      return reply.as<cl_mem_flags>(description.flags);
    case CL_MEM_SIZE:
      return reply.as<size_t>(description.size);
    case CL_MEM_HOST_PTR:
      return reply.as<std::byte*>(isBorrowed ? memory.data() : nullptr);
    case CL_MEM_MAP_COUNT:
      return reply.as<cl_uint>(memory.mappingCount());
    case CL_MEM_REFERENCE_COUNT:
      return reply.as<cl_uint>(referenceCount(memory));
    case CL_MEM_CONTEXT:
      return reply.object(&memory.context());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return reply.object(description.parent.get());
    case CL_MEM_OFFSET:
      return reply.as<size_t>(description.offset);
    case CL_MEM_USES_SVM_POINTER:
      return reply.flag(isBorrowed && memory.context().sharedMemory().extentAround(memory.data()));
    case CL_MEM_PROPERTIES:
      return reply.list(description.properties);
    case kDeviceAddressQuery:
      require(hasFixedAddress(memory), CL_INVALID_OPERATION, "the buffer lacks CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
      return reply.list(std::vector(memory.context().devices().size(), std::bit_cast<cl_ulong>(memory.data())));
    default:
      Reply::unknown();
  }
}

AnyHandle createBuffer(Context& context, Memory::Description description, size_t size, const void* hostPointer) {
  require(size > 0 && size <= Device::maxAllocationBytes(), CL_INVALID_BUFFER_SIZE,
          "the size is 0, or above CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  if (const auto shared = hostPointer != nullptr ? context.sharedMemory().extentAround(hostPointer) : std::nullopt) {
    require(Extent::of(hostPointer, size).end <= shared->end, CL_INVALID_BUFFER_SIZE,
            "the buffer is larger than the shared allocation under it");
  }
  description.size = size;
  const Ref<Memory> buffer = make<Memory>(context, std::move(description));
  if ((buffer->flags() & CL_MEM_COPY_HOST_PTR) != 0) {
    Copy(Region::at(hostPointer), Region::at(buffer->data()), {size, 1, 1}).runWhole(*context.devices().front());
  }
  return give(*buffer);
}

}  // namespace

Memory& unwrapBuffer(cl_mem handle, const Context& context) {
  auto& memory = unwrap<Memory>(handle, context);
  require(memory.isBuffer(), CL_INVALID_MEM_OBJECT, "an image or a pipe is given where a buffer is needed");
  return memory;
}

Image& unwrapImage(cl_mem handle) {
  auto& memory = unwrap<Memory>(handle);
  require(memory.isImage(), CL_INVALID_MEM_OBJECT, "a buffer or a pipe is given where an image is needed");
  return static_cast<Image&>(memory);
}

Image& unwrapImage(cl_mem handle, const Context& context) {
  unwrap<Memory>(handle, context);
  return unwrapImage(handle);
}

void checkMemoryFlags(cl_mem_flags flags) {
  require((flags & ~(kKernelAccess | kHostAccess | kStorage)) == 0, CL_INVALID_VALUE, "there is no such memory flag");
  require(std::popcount(flags & kKernelAccess) <= 1 && std::popcount(flags & kHostAccess) <= 1 &&
              ((flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & kStorage) == CL_MEM_USE_HOST_PTR),
          CL_INVALID_VALUE, "the memory flags contradict each other");
}

Memory::Description describeNewMemory(const cl_mem_properties* properties, cl_mem_flags flags, void* hostPointer,
                                      bool isBuffer) {
  const auto check = [&](cl_mem_properties name, cl_mem_properties value) {
    require(isBuffer && name == kFixedAddressProperty, CL_INVALID_PROPERTY, "there is no such memory property");
    require(value == CL_TRUE || value == CL_FALSE, CL_INVALID_PROPERTY, "the property must be CL_TRUE or CL_FALSE");
  };
  Memory::Description description{.flags = flags, .properties = readProperties(properties, CL_INVALID_PROPERTY, check)};
  checkMemoryFlags(flags);
  require((hostPointer != nullptr) == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0),
          CL_INVALID_HOST_PTR,
          "a host pointer must be given with CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR, and only then");
  description.borrowed = (flags & CL_MEM_USE_HOST_PTR) != 0 ? hostPointer : nullptr;
  return description;
}

void deriveFrom(Memory& parent, Memory::Description& description) {
  cl_mem_flags& flags = description.flags;
  require((flags & kStorage) == 0, CL_INVALID_VALUE, "the storage flags come from the parent");
  const auto narrow = [&](cl_mem_flags group, cl_mem_flags widest, cl_mem_flags narrowest) {
    const cl_mem_flags inherited = parent.flags() & group;
    const cl_mem_flags own = flags & group;
    require(own == 0 || own == inherited || own == narrowest || inherited == 0 || inherited == widest, CL_INVALID_VALUE,
            "the flags allow more than the parent's do");
    flags |= own == 0 ? inherited : 0;
  };
  narrow(kKernelAccess, CL_MEM_READ_WRITE, 0);
  narrow(kHostAccess, 0, CL_MEM_HOST_NO_ACCESS);
  flags |= parent.flags() & kStorage;
  description.parent = parent;
}

void checkHostMayRead(const Memory& memory) {
  require((memory.flags() & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
          "the memory's flags forbid the host to read it");
}

void checkHostMayWrite(const Memory& memory) {
  require((memory.flags() & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
          "the memory's flags forbid the host to write it");
}

void checkMapFlags(cl_map_flags flags) {
  require((flags & ~cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}) == 0 || flags == CL_MAP_WRITE_INVALIDATE_REGION,
          CL_INVALID_VALUE, "the map flags are unknown or contradict each other");
}

void checkHostMayMap(const Memory& memory, cl_map_flags flags) {
  checkMapFlags(flags);
  if ((flags & CL_MAP_READ) != 0) {
    checkHostMayRead(memory);
  }
  if ((flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0) {
    checkHostMayWrite(memory);
  }
}

void checkMigrationFlags(cl_mem_migration_flags flags) {
  constexpr cl_mem_migration_flags kKnown = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
  require((flags & ~kKnown) == 0, CL_INVALID_VALUE, "there is no such migration flag");
}

extern "C" {

cl_mem clCreateBufferWithProperties(cl_context handle, const cl_mem_properties* properties, cl_mem_flags flags,
                                    size_t size, void* hostPointer, cl_int* code) {
  return guarded(code, [&] {
    auto& context = unwrap<Context>(handle);
    return createBuffer(context, describeNewMemory(properties, flags, hostPointer, /*isBuffer=*/true), size,
                        hostPointer);
  });
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* hostPointer, cl_int* code) {
  return clCreateBufferWithProperties(context, nullptr, flags, size, hostPointer, code);
}

cl_mem clCreateSubBuffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void* info,
                         cl_int* code) {
  return guarded(code, [&] {
    auto& parent = unwrap<Memory>(handle);
    require(parent.isBuffer() && !parent.description().parent, CL_INVALID_MEM_OBJECT,
            "the parent must be a whole buffer");
    checkMemoryFlags(flags);
    require(type == CL_BUFFER_CREATE_TYPE_REGION && info != nullptr, CL_INVALID_VALUE, "no region is given");
    const auto& region = *static_cast<const cl_buffer_region*>(info);
    Memory::Description description{.flags = flags, .size = region.size, .offset = region.origin};
    deriveFrom(parent, description);
    require(region.size > 0, CL_INVALID_BUFFER_SIZE, "the size is 0");
    require(plus(region.origin, region.size) <= parent.size(), CL_INVALID_VALUE, "the region is outside the buffer");
    require(region.origin % kMaxAlignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET, "the origin is not a multiple of 128");
    return give(*make<Memory>(parent.context(), std::move(description)));
  });
}

cl_int clRetainMemObject(cl_mem handle) { return retainHandle<Memory>(handle); }

cl_int clReleaseMemObject(cl_mem handle) { return releaseHandle<Memory>(handle); }

cl_int clGetMemObjectInfo(cl_mem handle, cl_mem_info query, size_t capacity, void* value, size_t* size) {
  return guarded([&] { describeMemory(unwrap<Memory>(handle), query, {capacity, value, size}); });
}

cl_int clSetMemObjectDestructorCallback(cl_mem handle, void(CL_CALLBACK* notify)(cl_mem, void*), void* userData) {
  return guarded([&] {
    auto& memory = unwrap<Memory>(handle);
    require(notify != nullptr, CL_INVALID_VALUE, "the callback is null");
    memory.destructorCallbacks().add([=] { notify(handle, userData); });
  });
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem handle, void* pointer, cl_uint waitCount,
                               const cl_event* waitList, cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    auto& memory = unwrap<Memory>(handle, enqueue.context());
    require(memory.removeMapping(pointer), CL_INVALID_VALUE, "the pointer is not one that mapping this object gave");
    enqueue.submit(CL_COMMAND_UNMAP_MEM_OBJECT, Hold::of({memory}));
  });
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem* handles,
                                  cl_mem_migration_flags flags, cl_uint waitCount, const cl_event* waitList,
                                  cl_event* event) {
  return guarded([&] {
    const Enqueue enqueue(queue, waitCount, waitList, event);
    require(count > 0 && handles != nullptr, CL_INVALID_VALUE, "no memory objects are given");
    Hold::Memories memories;
    for (cl_mem handle : std::span(handles, count)) {
      memories.emplace_back(unwrap<Memory>(handle, enqueue.context()));
    }
    checkMigrationFlags(flags);
    enqueue.submit(CL_COMMAND_MIGRATE_MEM_OBJECTS, Hold::of(std::move(memories)));
  });
}

}  // extern "C"
}  // namespace weft::icd
