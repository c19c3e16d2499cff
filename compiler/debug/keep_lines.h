#pragma once

// Optimised code keeps the lines of a program that was built with line tables, for `readLineTable`. No pass here
// changes an instruction.

#include "compiler/analysis/analyses.h"

namespace weft::compiler {

inline constexpr llvm::StringLiteral kRemarksSymbol = "weft.remarks";
/// Of the object file. For each remark it holds a file's name, a line, the text and the advice, each ended by a NUL.
inline constexpr llvm::StringLiteral kRemarksSection = ".weft.remarks";

/// Only checks and debuggers ask for variables, and the passes that copy code do not keep their descriptions right.
void forgetVariables(Function& function);

/// Records how each line of each region is run, and what is slow there.
Changed noteRemarks(Kernel& kernel, Analyses& analyses);

/// Regions and entry points hold pieces of many functions, which no valid debug information describes. This leaves each
/// instruction its file and line, as if the function that it is now in had been written there.
void flattenLines(Kernel& kernel);

}  // namespace weft::compiler
