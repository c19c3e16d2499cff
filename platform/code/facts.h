#pragma once

// `compiler::LaunchFacts`, packed into words so that checking a variant against a launch is a few comparisons.

#include <boost/container/small_vector.hpp>
#include <vector>

#include "compiler/program.h"
#include "compiler/variant.h"

namespace weft::platform {

/// All that is known of one launch.
struct Facts {
  enum Word : size_t { kFlags = 0, kLocalSize = 1, kGlobalSize = 4, kFirstArgument = 7 };
  enum Flag : uint64_t {
    kSmallIds = 1,
    kSmallBuffers = 2,
    kUniformGroups = 4,
    kZeroOffset = 8,
    kFewItems = 16,
    kAlignedBuffers = 32
  };
  /// In the word of a buffer or image. The rest of an argument's word is its `ArgumentFacts::value`.
  static constexpr uint64_t kDistinct = uint64_t{1} << 63;

  /// In the word of a buffer: its `ArgumentFacts::addressBits`.
  static constexpr uint64_t kAddressBits = 0xff;

  explicit Facts(size_t argumentCount) : words(kFirstArgument + argumentCount) {}

  void set(Flag flag, bool holds) { words[kFlags] |= holds ? uint64_t{flag} : 0; }
  void set(Word first, const Size3& size) { std::ranges::copy(size, words.begin() + first); }
  uint64_t& argument(size_t index) { return words[kFirstArgument + index]; }

  boost::container::small_vector<uint64_t, 16> words;
  /// A `Record` of the number and the bytes of each small argument that is only read. Known once the launch is ready.
  std::string contents;
};

/// The facts that one variant relies on.
class Assumptions {
 public:
  /// How much of a launch to assume. Each takes in those before it.
  enum class Depth {
    Cheap,         ///< What is true of nearly every launch.
    Formats,       ///< Image formats and samplers.
    Distinctness,  ///< Which buffers overlap no other.
    Shape,         ///< The local size, the offset and the sizes of buffers.
    Values,        ///< The global size, scalars and local offsets, but for words that are marked unsteady.
    Contents,      ///< Those of small buffers and structures.
  };

  Assumptions(const compiler::KernelSignature& kernel, const Facts& facts, Depth depth,
              const std::vector<bool>& isUnsteady = {});

  bool holdFor(const Facts& facts) const {
    for (const Condition& condition : conditions_) {
      if ((facts.words[condition.word] & condition.mask) != condition.value) {
        return false;
      }
    }
    return contents_.empty() || contents_ == facts.contents;
  }

  const compiler::LaunchFacts& unpacked() const { return unpacked_; }

 private:
  struct Condition {
    size_t word;
    uint64_t mask;
    uint64_t value;
  };

  uint64_t assume(const Facts& facts, size_t word, uint64_t mask = UINT64_MAX);
  Size3 assumeSize(const Facts& facts, size_t first);

  std::vector<Condition> conditions_;
  std::string contents_;
  compiler::LaunchFacts unpacked_;
};

/// All that it takes to make the same `Assumptions` in another process. It has no contents, which may be secret.
struct Recipe {
  Facts facts;
  Assumptions::Depth depth;
  std::vector<bool> isUnsteady;

  Assumptions assumptionsFor(const compiler::KernelSignature& kernel) const {
    return {kernel, facts, depth, isUnsteady};
  }
};

/// Finds the facts that change from launch to launch, such as a loop counter.
class FactHistory {
 public:
  /// Returns whether they differ from the last launch in anything that had been steady.
  bool observe(const Facts& facts);
  /// What differs from a launch in an earlier process is likely to differ in the next too.
  void compareWith(const Recipe& earlier);

  uint64_t launches() const { return launches_; }
  /// Those of the latest launch.
  Facts latest() const;
  const std::vector<bool>& isUnsteady() const { return isUnsteady_; }

 private:
  struct Run {
    uint64_t value;
    uint64_t firstLaunch;
  };

  uint64_t launches_ = 0;
  std::vector<Run> runs_;
  std::vector<bool> isUnsteady_;
};

}  // namespace weft::platform
