#pragma once

#include <clang/AST/DeclBase.h>

namespace weft::compiler {

/// Reports an error for each expression like `v.xyz.hi`, on which Clang's code generator would follow a null pointer.
void refuseOverrunSwizzles(clang::Decl& declaration);

}  // namespace weft::compiler
