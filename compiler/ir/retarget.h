#pragma once

#include "compiler/ir/basics.h"
#include "compiler/target/target.h"

namespace weft::compiler {

/// Makes portable IR into IR for `target`: its triple, layout, calling convention and features.
///
/// Also drops `noalias` from parameters, since inlining would make it a licence to move accesses across barriers.
void retarget(llvm::Module& module, const Target& target, const llvm::DataLayout& layout);

void setTarget(Function& function, const Target& target);

}  // namespace weft::compiler
