#pragma once

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

/// Moves what is left of private memory from the stack to the private arena, with a copy for each work-item of the
/// tile if it is used on both sides of a barrier, and for each of the bundle if not.
///
/// Where it can, it interleaves the copies element by element, so that `a[i]` with a uniform `i` is contiguous:
///
///   float a[N]; a[i]    =>    ((float*)arena)[i * itemCount + item]
///
/// Needs every barrier in place. Leaves no `alloca`.
Changed placePrivateMemory(Kernel& kernel, Analyses& analyses);

/// The start of one of an arena's arrays, from its offset in the `ArrayLayout`.
Value* arrayStart(Builder& builder, Value* arena, Value* count, uint64_t offset);

}  // namespace weft::compiler
