#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "icd/boundary.h"

namespace weft::icd {

/// The last three parameters of every `clGet*Info`.
class Reply {
 public:
  Reply(size_t capacity, void* destination, size_t* sizeNeeded)
      : capacity_(capacity), destination_(destination), sizeNeeded_(sizeNeeded) {}

  /// The type is spelt out, because it is the specification's to choose.
  template <typename T>
  void as(const std::type_identity_t<T>& value) const {
    bytes(static_cast<const void*>(&value), sizeof(T));
  }

  template <typename T>
  void list(const std::vector<T>& values) const {
    bytes(static_cast<const void*>(values.data()), values.size() * sizeof(T));
  }

  void text(const std::string& value) const { bytes(value.c_str(), value.size() + 1); }
  void flag(bool value) const { as<cl_bool>(value ? CL_TRUE : CL_FALSE); }
  void object(Object* value) const { as<AnyHandle>(handleOf(value)); }
  void devices(const std::vector<Ref<Device>>& values) const;
  void nothing() const { bytes(nullptr, 0); }

  /// Checks that there is room, and returns the destination, which may be null, without writing to it.
  void* reserve(size_t size) const;

  [[noreturn]] static void unknown() { fail(CL_INVALID_VALUE, "there is no such query"); }

 private:
  void bytes(const void* source, size_t size) const;

  size_t capacity_;
  void* destination_;
  size_t* sizeNeeded_;
};

}  // namespace weft::icd
