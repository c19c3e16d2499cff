#pragma once

// Each `read` function translates the reader's instruction and returns true, if that belongs to its family.

#include "compiler/spirv/reader.h"

namespace weft::compiler::spirv {

bool readType(Reader& reader);
bool readConstant(Reader& reader);
bool readVariable(Reader& reader);
bool readFunctionAddress(Reader& reader);

bool readArithmetic(Reader& reader);
bool readComparison(Reader& reader);
bool readConversion(Reader& reader);
bool readComposite(Reader& reader);
bool readAddress(Reader& reader);
bool readAccess(Reader& reader);
bool readAtomic(Reader& reader);
bool readGroupOperation(Reader& reader);
bool readBlockAccess(Reader& reader);
bool readImageOperation(Reader& reader);
bool readPipeOperation(Reader& reader);
bool readEnqueue(Reader& reader);
bool readOpenClStd(Reader& reader);
bool readCall(Reader& reader);

/// Translates an instruction that is neither a declaration nor part of the control flow, or refuses it.
void readOperation(Reader& reader);

/// The function that `instruction` enqueues or asks about, or 0.
Id blockOf(const Instruction& instruction);

/// The value of a built-in variable, such as the vector of global ids.
Value* loadBuiltInVariable(Reader& reader, Id variable);

}  // namespace weft::compiler::spirv
