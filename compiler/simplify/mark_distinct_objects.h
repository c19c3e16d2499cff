#pragma once

#include "compiler/ir/kernel.h"

namespace weft::compiler {

/// Tells LLVM which accesses cannot touch the same memory: those in different address spaces, to different local
/// objects, or to buffers that are `restrict` or that the launch shows to be distinct.
///
/// It marks accesses, not pointers, so a barrier still orders them all.
void markDistinctObjects(Kernel& kernel);

}  // namespace weft::compiler
