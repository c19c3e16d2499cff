#pragma once

// Every decision about a variant. None changes a result.
//
// The compiler fills one in as it goes, and can be given one to start from. A field that is given is followed wherever
// that is safe for the kernel, and one that is not is chosen by the cost model. As text:
//
//   merge=1 axes=xy loop1.strip=8 region.guesses=ranges region2.bundle=16x2x1

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace weft::compiler {

/// Which axes a bundle's lanes and rows run along, and the remaining one.
struct Axes {
  unsigned lanes = 0;
  unsigned rows = 1;
  unsigned planes = 2;

  Axes turned() const { return {.lanes = rows, .rows = lanes, .planes = planes}; }

  auto operator<=>(const Axes&) const = default;
};

/// Lanes in a vector, vectors in a row, and rows. 1x1x1 is scalar code.
using BundleSize = std::array<unsigned, 3>;

/// What may be taken for true of a bundle, subject to a test, wherever it can still start over.
enum class Guessing {
  Nothing,
  Ranges,  ///< Bounds on global ids, which few bundles of a launch straddle, and strides that hold for long.
  Groups,  ///< Bounds on local ids too, which a bundle of every group may straddle.
};

/// A loop whose length is a constant.
struct FixedLoopSchedule {
  std::optional<bool> unrolls;  ///< Whole.

  bool operator==(const FixedLoopSchedule&) const = default;
};

/// A loop that is left after that.
struct LoopSchedule {
  std::optional<bool> flattens;      ///< It and the loop around it become one.
  std::optional<unsigned> strip;     ///< The iterations that a tile makes together before it waits, or 0.
  std::optional<unsigned> unroll;    ///< Copies of its body.
  std::optional<unsigned> prefetch;  ///< How many iterations ahead its accesses are fetched, or 0.
  std::optional<bool> keepsReads;    ///< What it gathers is kept for the next time that it runs.
  std::optional<bool> readsWords;    ///< It reads strings a word at a time.
  /// The lanes that are at one node of a traversal go on alone if they are one in so many, or never if it is 0.
  std::optional<unsigned> agreement;
  std::optional<bool> endsRegion;  ///< What follows it is a region of its own.

  bool operator==(const LoopSchedule&) const = default;
};

/// Alike operations on the components of OpenCL vectors.
struct GraphSchedule {
  std::optional<bool> packs;  ///< They are put back together.

  bool operator==(const GraphSchedule&) const = default;
};

struct RegionSchedule {
  std::optional<bool> isTurned;   ///< It exchanges the kernel's axes of lanes and rows.
  std::optional<unsigned> batch;  ///< The registers that its running sums may fill at a time, or 0 for any number.
  std::optional<BundleSize> bundle;
  std::optional<unsigned> remainder;  ///< Lanes of the single vector that runs what bundles leave over.
  std::optional<Guessing> guesses;
  std::optional<unsigned> skip;      ///< Masked code of this many operations is jumped over if no lane enters, or 0.
  std::optional<unsigned> unmasked;  ///< The instructions that copies of masked code for full bundles may add.
  std::optional<bool> isCalled;      ///< Its loops are a function of their own.

  bool operator==(const RegionSchedule&) const = default;
};

/// By number, from 1, in the order in which the compiler comes to them. Number 0 speaks for all that say nothing.
template <typename Part>
using Numbered = std::map<unsigned, Part>;

struct Schedule {
  std::optional<unsigned> inlining;         ///< The instructions that inlining may make of the kernel.
  std::optional<bool> mergesGroups;         ///< Neighbouring groups run as one tile.
  std::optional<bool> scalarizes;           ///< OpenCL vectors are split into their components.
  std::optional<bool> hasSubGroupsInLanes;  ///< Or else they exchange values through memory.
  std::optional<Axes> axes;
  std::optional<std::array<unsigned, 3>> tile;  ///< The most merged work-items that wait for each other, along `axes`.
  std::optional<unsigned> prefetch;             ///< How many bytes ahead a launch's streams are fetched, or 0.
  std::optional<bool> interleaves;              ///< Private arrays have the work-items' elements side by side.
  Numbered<FixedLoopSchedule> fixedLoops;
  Numbered<LoopSchedule> loops;
  Numbered<GraphSchedule> graphs;
  Numbered<RegionSchedule> regions;

  /// Throws an `Error` that names the field and the values that it takes.
  static Schedule parse(std::string_view text);
  std::string text() const;

  bool operator==(const Schedule&) const = default;
};

/// What `parts` say of one field of one of them.
template <typename Part, typename Value>
std::optional<Value> lookUp(const Numbered<Part>& parts, unsigned number, std::optional<Value> Part::* field) {
  for (const unsigned key : {number, 0U}) {
    if (const auto found = parts.find(key); found != parts.end() && found->second.*field) {
      return found->second.*field;
    }
  }
  return std::nullopt;
}

}  // namespace weft::compiler
