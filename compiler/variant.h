#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/abi.h"

namespace weft::compiler {

/// An index that has wrapped in 32 bits would leave an object smaller than this.
inline constexpr uint64_t kSmallBufferLimit = uint64_t{1} << 30;

/// What a variant may assume of one argument.
struct ArgumentFacts {
  /// A value or sampler of at most 8 bytes, zero-extended; a local pointer's offset; or, of an image, its channel
  /// order in the low half and its channel type in the high half.
  std::optional<uint64_t> value;
  /// Of a buffer or image: its memory overlaps that of no other argument.
  bool isDistinct = false;

  bool operator==(const ArgumentFacts&) const = default;
};

/// What a variant may assume of every launch that uses it. The default assumes nothing.
struct LaunchFacts {
  std::optional<Size3> localSize;
  std::optional<Size3> globalSize;
  bool hasUniformGroups = false;  ///< The local size divides the global size.
  bool hasZeroOffset = false;
  bool hasSmallIds = false;              ///< Offset plus size is below 2^31 along each axis.
  bool hasSmallBuffers = false;          ///< Each pointer argument is null or in an allocation below the limit above.
  bool hasFewItems = false;              ///< Too few to fill a vector for each worker.
  std::vector<ArgumentFacts> arguments;  ///< Empty, or one for each.

  bool operator==(const LaunchFacts&) const = default;
};

/// Lanes in a vector, vectors in a row, and rows.
using BundleSize = std::array<unsigned, 3>;

/// How code is generated, for the whole process.
struct CodeOptions {
  bool vectorize = true;
  std::string cpu;                    ///< Empty for all that the host has, or one of `cpuLevels()`.
  std::vector<std::string> disabled;  ///< Some of `optimisationNames()`.
  std::string dumpFolder;             ///< If not empty, each stage's IR is written there.
  /// Overrides the estimate for hot kernels. Powers of two: 2 to 64 lanes, at most 64 in a row, and at most 16 rows.
  std::optional<BundleSize> bundle;
  std::string sourceFolder;  ///< Where a source that came from a string is written for a debugger, if anywhere.

  bool operator==(const CodeOptions&) const = default;
};

std::vector<std::string> cpuLevels();
std::vector<std::string> optimisationNames();

/// One way to compile a kernel. All variants of a kernel give the same results.
struct Variant {
  enum class Form {
    Item,   ///< An `ItemFunction`.
    Block,  ///< A `BlockFunction`.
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

  Form form = Form::Block;
  Effort effort = Effort::Quick;
  LaunchFacts facts;
  CodeOptions options;
  /// Item form: a group's work-items take turns on one thread, and only at barriers.
  bool takesTurns = false;
  Purpose purpose = Purpose::Run;

  bool runsGroupOnOneThread() const { return form == Form::Block || takesTurns; }
};

}  // namespace weft::compiler
