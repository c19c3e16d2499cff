#include "compiler/debug/source_lines.h"

namespace weft::compiler {

using namespace llvm;

const DILocation* placeOf(const Instruction& instruction) {
  const DILocation* place = instruction.getDebugLoc();
  return place && place->getLine() != 0 && place->getFile() ? place : nullptr;
}

Source& SourceLines::sourceOf(const DIFile& file) {
  return sources_.try_emplace(&file, file.getFilename(), file.getSource().value_or("")).first->second;
}

std::string SourceLines::describe(const DILocation& place) {
  const SourceLine line = lineOf(place);
  return line.path + ":" + std::to_string(line.number) + ":" + std::to_string(place.getColumn());
}

}  // namespace weft::compiler
