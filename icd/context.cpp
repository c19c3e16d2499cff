#include "icd/device.h"
#include "icd/dispatch.h"
#include "icd/reply.h"
#include "platform/reporting/hints.h"

namespace weft::icd {
namespace {

using Notify = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

std::vector<cl_context_properties> readContextProperties(const cl_context_properties* properties) {
  return readProperties(properties, CL_INVALID_PROPERTY, [](cl_context_properties name, cl_context_properties value) {
    if (name == CL_CONTEXT_PLATFORM) {
      unwrap<Platform>(reinterpret_cast<const void*>(value));
    } else {
      require(name == CL_CONTEXT_INTEROP_USER_SYNC && (value == CL_TRUE || value == CL_FALSE), CL_INVALID_PROPERTY,
              "there is no such context property or value");
    }
  });
}

Context::Listener listenerFor(Notify notify, void* userData) {
  if (notify == nullptr) {
    require(userData == nullptr, CL_INVALID_VALUE, "there is user data but no callback");
    return nullptr;
  }
  return [=](const char* message) { notify(message, nullptr, 0, userData); };
}

AnyHandle giveContext(const std::vector<Ref<Device>>& devices, const std::vector<cl_context_properties>& properties,
                      const Context::Listener& listener) {
  noteContext();
  return give(*make<Context>(devices, properties, listener));
}

void describeContext(Context& context, cl_context_info query, const Reply& reply) {
  switch (query) {
    case CL_CONTEXT_REFERENCE_COUNT:
      return reply.as<cl_uint>(referenceCount(context));
    case CL_CONTEXT_NUM_DEVICES:
      return reply.as<cl_uint>(context.devices().size());
    case CL_CONTEXT_DEVICES:
      return reply.devices(context.devices());
    case CL_CONTEXT_PROPERTIES:
      return reply.list(context.properties());
    default:
      Reply::unknown();
  }
}

}  // namespace

extern "C" {

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                           Notify notify, void* userData, cl_int* code) {
  return guarded(code, [&] {
    const auto copied = readContextProperties(properties);
    require(devices != nullptr && count > 0, CL_INVALID_VALUE, "no devices are given");
    const Context::Listener listener = listenerFor(notify, userData);
    return giveContext(unwrapDevices({devices, count}), copied, listener);
  });
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type, Notify notify,
                                   void* userData, cl_int* code) {
  return guarded(code, [&] {
    const auto copied = readContextProperties(properties);
    const Context::Listener listener = listenerFor(notify, userData);
    return giveContext(devicesOfType(type), copied, listener);
  });
}

cl_int clRetainContext(cl_context handle) { return retainHandle<Context>(handle); }

cl_int clReleaseContext(cl_context handle) { return releaseHandle<Context>(handle); }

cl_int clGetContextInfo(cl_context handle, cl_context_info query, size_t capacity, void* value, size_t* size) {
  return guarded([&] { describeContext(unwrap<Context>(handle), query, {capacity, value, size}); });
}

cl_int clSetContextDestructorCallback(cl_context handle, void(CL_CALLBACK* notify)(cl_context, void*), void* userData) {
  return guarded([&] {
    Context& context = unwrap<Context>(handle);
    require(notify != nullptr, CL_INVALID_VALUE, "the callback is null");
    context.destructorCallbacks().add([=] { notify(handle, userData); });
  });
}

}  // extern "C"
}  // namespace weft::icd
