#pragma once

#include "compiler/vectorize/bundle_builder.h"

namespace weft::compiler {

/// Emits the code that runs a region for one bundle, starting with the lanes of `mask`.
///
/// Uniform branches stay branches. The two sides of a divergent one run in turn, each under its mask, and a divergent
/// loop goes round while any lane does:
///
///   if (c) x = f(); else x = g();    =>    if (any(c)) x = blend(c, f(), x); if (any(!c)) x = blend(!c, g(), x);
///
/// Needs the region's arguments defined in `builder`. Goes to `startOver`, with nothing yet done, if a guess fails.
/// What a subroutine returns is stored in the variable `result`.
void vectorize(BundleBuilder& builder, const Mask& mask, BasicBlock* startOver, Value* result = nullptr);

}  // namespace weft::compiler
