#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/abi.h"
#include "compiler/schedule.h"

namespace weft::compiler {

/// An index that has wrapped in 32 bits would leave an object smaller than this.
inline constexpr uint64_t kSmallBufferLimit = uint64_t{1} << 30;

/// How many low bits of an address say where it is in an object of `bytes`, or near one, counting from any other place
/// in it. A larger object needs more, but an index that wraps then also jumps further, by the size of its elements.
constexpr unsigned addressBitsFor(uint64_t bytes) {
  return bytes < kSmallBufferLimit ? 32 : std::bit_width(bytes + kSmallBufferLimit / 2) + 1;
}

/// What a variant may assume of one argument.
struct ArgumentFacts {
  /// A value or sampler of at most 8 bytes, zero-extended; a local pointer's offset; or, of an image, its channel
  /// order in the low half and its channel type in the high half.
  std::optional<uint64_t> value;
  /// Of a buffer or image: its memory overlaps that of no other argument.
  bool isDistinct = false;
  /// Of a buffer: `addressBitsFor` its allocation, or 0 if that is not known.
  unsigned addressBits = 0;
  /// All the bytes of a value, or all that a pointer can reach, if the kernel does not change them. They may be secret.
  std::string contents;

  bool operator==(const ArgumentFacts&) const = default;
};

/// That of nearly every buffer, even one that lies in memory from `malloc`.
inline constexpr uint64_t kBufferAlignment = 16;

/// What a variant may assume of every launch that uses it. The default assumes nothing.
struct LaunchFacts {
  std::optional<Size3> localSize;
  std::optional<Size3> globalSize;
  bool hasUniformGroups = false;  ///< The local size divides the global size.
  bool hasZeroOffset = false;
  bool hasSmallIds = false;        ///< Offset plus size is below 2^31 along each axis.
  bool hasSmallBuffers = false;    ///< Each pointer argument is null or in an allocation below the limit above.
  bool hasAlignedBuffers = false;  ///< Each global or constant pointer argument is a multiple of `kBufferAlignment`.
  bool hasFewItems = false;        ///< Too few to fill a vector for each worker.
  std::vector<ArgumentFacts> arguments;  ///< Empty, or one for each.

  bool hasContents() const {
    return std::ranges::any_of(arguments, [](const ArgumentFacts& each) { return !each.contents.empty(); });
  }
  bool operator==(const LaunchFacts&) const = default;
};

/// How code is generated, for the whole process.
struct CodeOptions {
  bool vectorize = true;
  std::string cpu;                    ///< Empty for all that the host has, or one of `cpuLevels()`.
  std::vector<std::string> disabled;  ///< Some of `optimisationNames()`.
  std::string dumpFolder;             ///< If not empty, each stage's IR is written there.
  Schedule schedule;                  ///< What full variants are to follow.
  bool verifies = false;              ///< Whether every pass is checked.
  std::string sourceFolder;  ///< Where a source that came from a string is written for a debugger, if anywhere.

  bool operator==(const CodeOptions&) const = default;
};

std::vector<std::string> cpuLevels();
std::vector<std::string> optimisationNames();

/// One way to compile a kernel. All variants of a kernel give the same results.
struct Variant {
  enum class Form {
    Item,  ///< An `ItemFunction`.
    Tile,  ///< A `TileFunction`.
  };
  enum class Effort {
    Quick,  ///< Someone is waiting for it.
    Full,   ///< The kernel has proved to be hot.
  };

  enum class Purpose {
    Run,
    Check,  ///< Item form, calling the `Checks` of the launch.
    Debug,  ///< Item form, not optimised, with the program's debug information.
  };

  Form form = Form::Tile;
  Effort effort = Effort::Quick;
  LaunchFacts facts;
  CodeOptions options;
  /// Item form: a group's work-items take turns on one thread, and only at barriers.
  bool takesTurns = false;
  Purpose purpose = Purpose::Run;

  bool runsGroupOnOneThread() const { return form == Form::Tile || takesTurns; }
};

}  // namespace weft::compiler
