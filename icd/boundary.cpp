#include "icd/boundary.h"

#include "platform/callbacks.h"
#include "platform/reporting/log.h"

namespace weft::icd {

constinit thread_local Context* contextOfCall = nullptr;

cl_int reportFailure(const char* function) noexcept {
  const Error error = Error::from(std::current_exception());
  report(contextOfCall, function, error);
  return error.code();
}

void failHandle(Object::Kind kind) {
  switch (kind) {
    case Object::Kind::Platform:
      fail(CL_INVALID_PLATFORM, "not a valid platform");
    case Object::Kind::Device:
      fail(CL_INVALID_DEVICE, "not a valid device");
    case Object::Kind::Context:
      fail(CL_INVALID_CONTEXT, "not a valid context");
    case Object::Kind::Queue:
      fail(CL_INVALID_COMMAND_QUEUE, "not a valid queue");
    case Object::Kind::Memory:
      fail(CL_INVALID_MEM_OBJECT, "not a valid memory object");
    case Object::Kind::Sampler:
      fail(CL_INVALID_SAMPLER, "not a valid sampler");
    case Object::Kind::Program:
      fail(CL_INVALID_PROGRAM, "not a valid program");
    case Object::Kind::Kernel:
      fail(CL_INVALID_KERNEL, "not a valid kernel");
    case Object::Kind::Event:
      fail(CL_INVALID_EVENT, "not a valid event");
    case Object::Kind::MutableCommand:
      fail(CL_INVALID_MUTABLE_COMMAND_KHR, "not a valid mutable command");
    default:
      fail(CL_INVALID_COMMAND_BUFFER_KHR, "not a valid command buffer");
  }
}

AnyHandle give(Object& object) {
  Handle& handle = object.handle();
  object.retain();
  ++handle.applicationReferences;
  if (Context* context = object.owner()) {
    ++context->applicationReferences();
  }
  return {&handle};
}

void take(Object& object) {
  // One release too many must not take a reference that a command or another object holds.
  std::atomic<uint32_t>& references = object.handle().applicationReferences;
  for (uint32_t count = references; count > 0;) {
    if (references.compare_exchange_weak(count, count - 1)) {
      // Wrappers may release a context before the objects in it, so either release may be the last that Weft sees.
      Context* context = object.owner();
      const bool endsContext =
          context != nullptr && (--context->applicationReferences() == 0 || (context == &object && count == 1));
      object.release();
      if (endsContext) {
        awaitDueCallbacks();
      }
      return;
    }
  }
  failHandle(object.kind());
}

}  // namespace weft::icd
