#pragma once

#include <clang/CodeGen/ModuleBuilder.h>

namespace weft::compiler {

/// Sees each declaration before `generator` does, and mends or refuses what Clang would get wrong in it.
std::unique_ptr<clang::ASTConsumer> makeDeclarationMender(clang::CodeGenerator& generator);

}  // namespace weft::compiler
