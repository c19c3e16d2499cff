#pragma once

#include "compiler/spirv/reader.h"
#include "compiler/spirv/source_lines.h"

namespace weft::compiler::spirv {

/// Both take the instructions from `OpFunction` up to `OpFunctionEnd`. As from Clang, a structure or array is passed
/// `byval` and returned through a first parameter, so that a module links with source.
void declareFunction(Reader& reader, ArrayRef<Instruction> instructions);
void defineFunction(Reader& reader, ArrayRef<Instruction> instructions, SourceLines& lines);

/// Puts the functions in the place of `Reader::functionAddresses`. No object of the reader's may be used afterwards.
void settleFunctionAddresses(Reader& reader);

/// A built-in variable is read whole. This removes the calls for the axes that nothing uses.
void dropUnusedQueries(llvm::Module& module);

}  // namespace weft::compiler::spirv
