#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Assembly with no instruction only holds an optimiser back, which `volatile` and a fence do on any target.
///
///   asm("" : "+r"(x) : : "memory")    =>    volatile T kept = x; x = kept; mem_fence()
void dropEmptyAssembly(Function& function);

}  // namespace weft::compiler
