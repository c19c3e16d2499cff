#pragma once

#include <clang/AST/DeclBase.h>
#include <clang/AST/Expr.h>

namespace weft::compiler {

/// Reports an error for each expression like `v.xyz.hi`, on which Clang's code generator would follow a null pointer.
/// `mendStatements` has rewritten nearly all of them by then.
void refuseOverrunSwizzles(clang::Decl& declaration);

bool isHalfOfSelectedThree(const clang::ExtVectorElementExpr& selection);

}  // namespace weft::compiler
