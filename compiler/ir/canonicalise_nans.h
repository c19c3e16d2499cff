#pragma once

// IEEE 754 leaves the sign and payload of a computed NaN open, and LLVM changes them whenever it folds, commutes or
// moves a negation. So in Weft all arithmetic gives one NaN, the positive quiet one with no payload, while a value that
// is only moved keeps its bits. `llvm.canonicalize` stands for that rule, and is paid for only where bits can be seen.
//
//   out[i] = a * b + c    =>    t = a * b + c; out[i] = isnan(t) ? NaN : t

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Whether the options that `operation` was built with leave its NaNs any meaning.
bool caresAboutNans(const Instruction& operation);

/// `result`, which is that of arithmetic, with the one NaN in place of any other.
Value* withCanonicalNan(Builder& builder, Value* result);

/// `argument`, for a built-in that gives the same for every NaN even though it looks at bits.
Value* withAnyNan(Builder& builder, Value* argument);

/// Applies the rule to the program's own arithmetic. Needs nothing folded yet, and no built-in linked.
void canonicaliseNans(Function& function);

/// Keeps only the canonicalisations whose bits can be seen, and moves them past joins, loops and variables.
///
/// Needs calls inlined. Leaves nothing of `withAnyNan`.
void sinkCanonicalisations(Function& function);

/// Turns those that are left into instructions. Nothing may be folded afterwards.
void expandCanonicalisations(Function& function);

}  // namespace weft::compiler
