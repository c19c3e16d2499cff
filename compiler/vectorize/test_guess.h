#pragma once

#include "compiler/vectorize/bundle_builder.h"

namespace weft::compiler {

/// Defines `instruction` as having the shape that was guessed for it. Returns whether it has, in this bundle.
///
/// Each operation that is guessed at is monotonic, so it keeps to a line in every lane if it does in the first and
/// the last, and its operands do not wrap between them.
Value* defineAndTestGuess(BundleBuilder& builder, Instruction& instruction, const Mask& mask);

}  // namespace weft::compiler
