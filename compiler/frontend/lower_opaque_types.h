#pragma once

#include <llvm/IR/Module.h>

namespace weft::compiler {

/// Turns images, samplers, pipes, events and their like into pointers to constant memory, since no CPU back end knows
/// their types.
///
///   target("spirv.Image", ...)    =>    ptr addrspace(2)
void lowerOpaqueTypes(llvm::Module& module);

}  // namespace weft::compiler
