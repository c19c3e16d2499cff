#pragma once

#include <string>

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// Such as "program.cl:12:5". Empty if the program was built without line tables.
std::string describePlace(const Instruction& instruction);

/// The line of source that `instruction` came from, trimmed.
llvm::StringRef sourceLineOf(const Instruction& instruction);

}  // namespace weft::compiler
