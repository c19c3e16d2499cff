#pragma once

#include "compiler/analysis/shapes.h"

namespace weft::compiler {

/// The shape that `instruction` has in nearly every bundle, which may be better than the one `proved` for all.
///
///   gid < n            uniform, but for the one bundle that holds n
///   clamp(gid, 0, n)   stride 1, but for the bundles at the two ends
///   gid % width        stride 1, but where a row ends
///
/// Each guess is one that vectorize/test_guess.h can test from the first and last lane alone.
Shape guessShape(const Instruction& instruction, const Shape& proved, const Shapes& shapes);

/// How many guesses may each fail once along `axis` of every group.
unsigned countBoundsWithinGroups(const Shapes& shapes, Step Shape::* axis);

/// Marks a comparison of any values as mostly coming out alike for a whole bundle.
inline constexpr llvm::StringLiteral kMostlyUniform = "weft.mostly_uniform";

}  // namespace weft::compiler
