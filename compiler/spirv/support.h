#pragma once

#include "compiler/spirv/binary.h"

namespace weft::compiler::spirv {

/// Throws an `Error` unless the module is grammatical and has OpenCL's memory model. It may declare any capability or
/// extension, since what counts is what its kernels use.
void requireSupported(const Binary& binary);

/// Whether Weft follows what this `OpDecorate` says, or may take it for a hint.
bool isSupportedDecoration(const Instruction& decoration);

/// Whether the instructions of this extended set can be dropped without changing what a module computes.
bool isIgnoredSet(llvm::StringRef name);

}  // namespace weft::compiler::spirv
