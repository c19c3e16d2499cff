#pragma once

#include <clang/AST/ASTConsumer.h>

#include <memory>

namespace weft::compiler {

/// Declares the functions of `cl_intel_subgroups` and its kin when a program first names one. Clang has them only in
/// its full header, which takes longer to read than most programs take to build.
std::unique_ptr<clang::ASTConsumer> makeIntelFunctionDeclarer();

}  // namespace weft::compiler
