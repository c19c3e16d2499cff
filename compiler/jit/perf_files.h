#pragma once

#include <llvm/Object/ObjectFile.h>

namespace weft::compiler {

/// Appends the functions of an object, whose sections have the addresses that they were loaded at, to the two files in
/// which perf looks up generated code: a map of names, and a jitdump file that adds source lines.
void tellPerf(const llvm::object::ObjectFile& placed);

}  // namespace weft::compiler
