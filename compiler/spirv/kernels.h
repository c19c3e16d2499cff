#pragma once

#include "compiler/spirv/reader.h"
#include "compiler/spirv/source_lines.h"

namespace weft::compiler::spirv {

/// Makes a kernel for each entry point. It calls the entry point's function, and has the metadata that Clang would
/// give it for its arguments and execution modes.
void defineKernels(Reader& reader, SourceLines& lines);

}  // namespace weft::compiler::spirv
