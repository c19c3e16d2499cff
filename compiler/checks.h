#pragma once

// What a kernel that is compiled for checking and the checker agree on.

#include <cstddef>
#include <cstdint>

#include "compiler/abi.h"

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

  bool holds(const std::byte* address, uint64_t count) const {
    const uint64_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(begin);
    return offset <= bytes && count <= bytes - offset;
  }
};

/// A file of the program's line tables, as `compiler::Source` takes it.
struct CheckedFile {
  const char* name;
  const char* text;
  uint64_t textBytes;
};

/// A place in the source.
struct CheckedSite {
  enum Flags : uint32_t {
    kReads = 1,
    kWrites = 2,
    kAtomic = 4,
    kReleases = 8,    ///< It may tell others that this work-item's earlier accesses are done.
    kReplaces = 16,   ///< What it writes owes nothing to what it reads.
    kCopies = 32,     ///< A structure, whose padding is never set.
    kGuessed = 64,    ///< The pointer was in memory or in an integer, and may have been moved to another object there.
    kInternal = 128,  ///< To local memory of Weft's own, which unset values only pass through.
    kBranches = 256,
  };

  const CheckedFile* file;  ///< Null without line tables.
  uint32_t line;
  uint32_t column;
  uint32_t flags;
  uint32_t components;  ///< How many origins an access has, each for an equal part of its bytes.
  uint32_t number;      ///< Its place among the kernel's sites.
};

/// One variant of a kernel.
struct CheckedCode {
  const CheckedSite* sites;
  uint64_t siteCount;
  /// Every write to such memory is made of aligned pieces of two to the power of this many bytes.
  uint64_t localShift;
  uint64_t globalShift;
  uint64_t componentShift;  ///< The same of the components that are written to local memory.
};

/// Says which read of unset local memory a value comes from. It is 0 for a value that is set.
using UnsetOrigin = uint32_t;

/// As in OpenCL C.
enum FenceFlags : uint32_t { kLocalFence = 1, kGlobalFence = 2 };

/// The checker's record of a work-item, as check_records.h has it.
struct CheckedItem;

/// Reached through `Launch::checks`. A group runs on one thread.
struct Checks {
  struct Entrance {
    Size3 groupId;
    Size3 localSize;
    uint64_t linearId;
    const std::byte* localArena;
    uint64_t localArenaBytes;
    const CheckedCode* code;
  };

  CheckedItem* (*enter)(Checks* self, const Entrance* entrance);
  void (*leave)(CheckedItem& item);
  void (*barrier)(CheckedItem& item, const CheckedSite& site, uint32_t fences);
  /// Before and after an operation at which work-items of a sub-group wait for each other.
  void (*joinMeeting)(CheckedItem& item, const CheckedSite& site);
  void (*leaveMeeting)(CheckedItem& item);
  /// Returns whether the access may be made. It need not be called for one that is plainly sound.
  /// `object` is null if it is not known, and `stored` is what a plain store is about to write, or null. `origins` has
  /// those of what is written, and is given those of what is read; if it is null, nothing unset is written.
  bool (*access)(CheckedItem& item, const CheckedSite& site, const CheckedObject* object, std::byte* address,
                 uint64_t bytes, const std::byte* stored, UnsetOrigin* origins);
  /// After an atomic read whose result is used.
  void (*acquire)(CheckedItem& item, const std::byte* address);
  /// An unset value decides an address, a branch or what leaves the kernel.
  void (*useUnset)(CheckedItem& item, const CheckedSite& site, UnsetOrigin origin);
  /// Before a texel is read or written, at four coordinates. `sampler` is 0 if there is none.
  void (*accessImage)(CheckedItem& item, const CheckedSite& site, const ImageDescriptor* image, uint64_t sampler,
                      const double* coordinates);
  /// The object that a pointer of unknown origin is in, or null.
  const CheckedObject* (*find)(CheckedItem& item, const std::byte* pointer);
  /// One for each of the kernel's arguments.
  const CheckedObject* arguments;
};

}  // namespace weft
