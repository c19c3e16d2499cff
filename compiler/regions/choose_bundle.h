#pragma once

#include "compiler/vectorize/bundle.h"

namespace weft::compiler {

struct BundleChoice {
  Bundle bundle;
  const char* whyScalar = nullptr;
};

/// The bundle in which a region's work-items should run fastest, by an estimate of each candidate's operations,
/// dependency chains and registers. It is scalar if the region cannot be vectorized.
BundleChoice chooseBundle(const Kernel& kernel, const Flow& flow);

/// The single vector that runs what `bundle` leaves over: the ends of rows, and bundles whose guesses fail.
inline Bundle remainderOf(const Bundle& bundle) { return {.lanes = std::min(bundle.lanes, bundle.remainderLanes)}; }

}  // namespace weft::compiler
