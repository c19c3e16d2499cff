#pragma once

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

/// The shape that `instruction` has in nearly every bundle, which may be better than the one `proved` for all.
///
///   gid < n            uniform, but for the one bundle that holds n
///   clamp(gid, 0, n)   stride 1, but for the bundles at the two ends
///   gid % width        stride 1, but where a row ends
///   fabs(x) > 1e6      false, where it guards the long path of `sin`
///
/// vectorize/test_guess.h tests them.
Shape guessShape(const Instruction& instruction, const Shape& proved, const Shapes& shapes);

/// How many guesses may each fail once along `axis` of every group.
unsigned countBoundsWithinGroups(const Shapes& shapes, Stride Shape::* axis);

/// Whether `block` is the rare and long path of a built-in.
bool isRare(const BasicBlock* block);

/// Whether `block` is rare, or marked as unlikely. The second is not guessed at, since each work-item may go there
/// once.
bool isUnlikely(const BasicBlock* block);

/// The value that `condition` nearly always has, if it guards a rare path.
std::optional<bool> usualOutcome(const Instruction& condition);

/// Whether `condition` is guessed to be uniform for some other reason than the strides of its operands.
bool isGuessedOfEveryLane(const Instruction& condition);

/// Whether the guesses are about clamps and remainders that a row meets at its borders, and a bundle that fails one has
/// done little by then.
bool failsEarlyAtBorders(const Shapes& shapes);

}  // namespace weft::compiler
