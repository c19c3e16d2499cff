#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// What `chooseBundles` may do, by the names that switch it off.
inline constexpr llvm::StringLiteral kCopies = "copies";
inline constexpr llvm::StringLiteral kGuesses = "guesses";
inline constexpr llvm::StringLiteral kRows = "rows";
inline constexpr llvm::StringLiteral kNarrowDivision = "narrow-division";
inline constexpr std::array kBundleOptimisations = {kCopies, kGuesses, kRows, kNarrowDivision};

/// For each region, the bundle in which its work-items should run fastest, by an estimate of each candidate's
/// operations, dependency chains and registers. It is scalar if the region cannot be vectorized.
Changed chooseBundles(Kernel& kernel, Analyses& analyses);

/// For each region in vectors, from what size on masked code is jumped over if no lane enters it.
void chooseSkipping(Kernel& kernel);

/// And how much of it gets an unmasked copy, for when every lane does.
void chooseUnmaskedCopies(Kernel& kernel);

}  // namespace weft::compiler
