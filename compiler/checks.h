#pragma once

// What a kernel that is compiled for checking and the checker agree on.

#include <cstddef>
#include <cstdint>

namespace weft {

/// A buffer or variable that accesses must stay within.
struct CheckedObject {
  enum Flags : uint64_t {
    kLocal = 1,
    kShared = 2,  ///< Some work-item may write it, so accesses may race.
    kReadOnly = 4,
  };

  const std::byte* begin;
  uint64_t bytes;
  uint64_t flags;
  const char* name;  ///< Such as "local variable 'tile'".
};

/// A place in the source.
struct CheckedSite {
  enum Flags : uint64_t {
    kReads = 1,
    kWrites = 2,
    kAtomic = 4,
  };

  const char* place;  ///< Such as "program.cl:12:5", or empty.
  const char* text;   ///< Of that line.
  uint64_t flags;
  /// The kernel's accesses to such memory are all made of aligned pieces of this many bytes, at most four.
  uint64_t granule;
};

/// Reached through `Launch::checks`. Work-items are named by their linear local id, and a group runs on one thread.
struct Checks {
  void (*enter)(Checks* self, const uint64_t* groupId, const uint64_t* localSize);
  void (*leave)(Checks* self);
  void (*barrier)(Checks* self, const CheckedSite* site, uint32_t item);
  void (*subGroupBarrier)(Checks* self, uint32_t item);
  /// Returns whether the access may be made. It is not called for one within an object that has no flags. `object` is
  /// null if the compiler cannot tell it, and `stored` is what a plain store is about to write, or null.
  bool (*access)(Checks* self, const CheckedSite* site, uint32_t item, const CheckedObject* object,
                 const std::byte* address, uint64_t bytes, const std::byte* stored);
  /// One for each of the kernel's arguments.
  const CheckedObject* arguments;
};

}  // namespace weft
