#pragma once

// Where handles become objects, and exceptions become error codes.

#include <CL/cl_icd.h>

#include <span>
#include <vector>

#include "platform/context.h"
#include "platform/error.h"

namespace weft::icd {

using namespace platform;

/// The context of the first object that the current call was given.
extern constinit thread_local Context* contextOfCall;

/// Reports the exception being handled, and returns its code.
cl_int reportFailure(const char* function) noexcept;

template <typename Body>
cl_int guarded(Body body, const char* function = __builtin_FUNCTION()) noexcept {
  Context* const outer = std::exchange(contextOfCall, nullptr);
  cl_int code = CL_SUCCESS;
  try {
    body();
  } catch (...) {
    code = reportFailure(function);
  }
  contextOfCall = outer;
  return code;
}

/// For a function that returns its result, and stores its code.
template <typename Body>
auto guarded(cl_int* code, Body body, const char* function = __builtin_FUNCTION()) noexcept {
  decltype(body()) result{};
  const cl_int outcome = guarded([&] { result = body(); }, function);
  if (code != nullptr) {
    *code = outcome;
  }
  return result;
}

/// Throws the error for a bad handle of this kind.
[[noreturn]] void failHandle(Object::Kind kind);

/// Null unless `handle` is that of a living `T`.
template <typename T>
T* find(const void* handle) {
  Object* object = Handle::find(handle);
  return object != nullptr && object->kind() == T::kKind ? static_cast<T*>(object) : nullptr;
}

template <typename T>
T& unwrap(const void* handle) {
  T* object = find<T>(handle);
  if (object == nullptr) {
    failHandle(T::kKind);
  }
  if (contextOfCall == nullptr) {
    contextOfCall = object->owner();
  }
  return *object;
}

/// For an object that has to belong to `context`.
template <typename T>
T& unwrap(const void* handle, const Context& context) {
  T& object = unwrap<T>(handle);
  require(&object.context() == &context, CL_INVALID_CONTEXT, "the objects belong to different contexts");
  return object;
}

/// Converts to any of the C types.
struct AnyHandle {
  template <typename T>
  operator T*() const {
    return reinterpret_cast<T*>(handle);
  }

  Handle* handle = nullptr;
};

inline AnyHandle handleOf(Object* object) { return {object != nullptr ? &object->handle() : nullptr}; }

/// Gives the application a reference.
AnyHandle give(Object& object);
/// Takes one back.
void take(Object& object);

inline cl_uint referenceCount(Object& object) { return object.handle().applicationReferences; }

template <typename T>
cl_int retainHandle(const void* handle, const char* function = __builtin_FUNCTION()) {
  return guarded([&] { give(unwrap<T>(handle)); }, function);
}

template <typename T>
cl_int releaseHandle(const void* handle, const char* function = __builtin_FUNCTION()) {
  return guarded([&] { take(unwrap<T>(handle)); }, function);
}

/// An array and its length, which are either both given or both left out.
template <typename T>
std::span<T> listOf(T* items, size_t count, cl_int code = CL_INVALID_VALUE) {
  require((items == nullptr) == (count == 0), code, "a list and its length must be given together");
  return {items, count};
}

/// Calls `visit(name, value)` for each pair of a list that ends with 0. Returns a copy of it, which is empty for null.
template <typename T, typename Visit>
std::vector<T> readProperties(const T* properties, cl_int codeForRepeat, Visit visit) {
  if (properties == nullptr) {
    return {};
  }
  size_t end = 0;
  for (; properties[end] != 0; end += 2) {
    for (size_t earlier = 0; earlier < end; earlier += 2) {
      require(properties[earlier] != properties[end], codeForRepeat, "a property is given twice");
    }
    visit(properties[end], properties[end + 1]);
  }
  return {properties, properties + end + 1};
}

/// Stores a result that the application may not want.
template <typename T, typename Value>
void store(T* destination, const Value& value) {
  if (destination != nullptr) {
    *destination = value;
  }
}

}  // namespace weft::icd
