#pragma once

#include "compiler/spirv/reader.h"

namespace weft::compiler::spirv {

/// Gives `symbol` exactly this name, by which the host or another module finds it.
void claimName(Reader& reader, llvm::GlobalValue& symbol, llvm::StringRef name);

/// Names the function or variable that the reader is at, and exports or imports it as its decorations say.
void settleLinkage(Reader& reader, llvm::GlobalValue& symbol, bool isDefinition);

/// Clang leaves the built-ins for which it knows no instruction as imports. This refuses one whose type is not that of
/// the built-in that it names.
void checkImportedBuiltin(Reader& reader, const Function& declaration);

}  // namespace weft::compiler::spirv
