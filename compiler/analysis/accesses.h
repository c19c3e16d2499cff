#pragma once

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

/// Where the lanes of a load or store are in memory, best first.
enum class Pattern {
  Uniform,           ///< At one address.
  Contiguous,        ///< One after another.
  Reversed,          ///< One before another.
  Strided,           ///< A constant distance apart.
  LikelyContiguous,  ///< Contiguous if a test says so, and scattered if not.
  Scattered,
};

Pattern patternOf(const Instruction& access, const Shapes& shapes);

/// How many low bits tell apart the places of the object that `pointer` points into: all 64 if its size is not known.
unsigned addressBitsOf(const Value* pointer);
/// The one argument or variable that `pointer` comes from, or null.
Value* objectOf(const Value* pointer);
/// The object below 1 GiB that `pointer` points into, if there is known to be one.
Value* boundedObjectOf(const Value* pointer);

/// The same, if the lanes are to be told by 32-bit offsets from it. Those with an exact stride need none.
Value* baseOfOffsets(const Value* pointer, const Shapes& shapes);

/// Whether `pointer` keeps to `stride` in all lanes that use it.
///
/// An index that wraps would leave an object of known size, so into one of those the low bits are proof enough.
bool keepsStride(const Value* pointer, const Stride& stride);

/// Whether the order of two instructions may matter, as far as the marks on distinct objects tell.
bool mayConflict(const Instruction& first, const Instruction& second);

/// Whether a strided access is adjacent along the rows, as in a transposition, so that a lane can make one for all
/// rows.
bool runsDownRows(const Instruction& access, const Shapes& shapes);

/// Whether the address is computed from a quotient or remainder of the lanes' ids, and so jumps where a period ends.
bool wrapsAround(const Instruction& access, const Shapes& shapes);

/// Whether the address follows from ids and loops alone, and from nothing that a work-item has read or scrambled.
bool followsIds(const Instruction& access, const Shapes& shapes);

/// Whether an inactive lane may point far away: it has read zeros, or has gone on counting in a loop that it has left.
bool driftsWhenInactive(const Instruction& access, const Shapes& shapes);

/// Whether the lanes of a scattered access have a fair chance of being adjacent after all.
bool mayRunInOrder(const Instruction& access, const Shapes& shapes);

}  // namespace weft::compiler
