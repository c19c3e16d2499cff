#pragma once

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

/// A few registers' worth of memory, in the same place for all lanes, that holds whatever a load may read.
///
///   boxes[round][x & 63]    starts at boxes + 256 * round, and has 256 bytes
struct Table {
  using Terms = SmallVector<std::pair<Value*, int64_t>, 2>;

  /// It starts at `pointer` plus the scaled `shared` terms and `start`.
  Value* pointer = nullptr;
  Terms shared;
  int64_t start = 0;
  /// A lane's offset in it is the sum of the scaled `own` terms and `bias`.
  Terms own;
  int64_t bias = 0;

  uint64_t bytes = 0;
  unsigned permutes = 0;  ///< For each register of the result.
};

/// None unless permuting it is quicker than a gather.
std::optional<Table> findTable(const Instruction& load, const Shapes& shapes, const Target& target);

/// Whether `load` is of a type that can be put together from the words of a table.
bool canLookUp(const Instruction& load, const Target& target);

}  // namespace weft::compiler
