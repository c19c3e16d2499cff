#include "compiler/debug/source_lines.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace weft::compiler {

using namespace llvm;

std::string describePlace(const Instruction& instruction) {
  const DILocation* location = instruction.getDebugLoc();
  if (!location || location->getLine() == 0) {
    return "";
  }
  return (location->getFilename() + ":" + Twine(location->getLine()) + ":" + Twine(location->getColumn())).str();
}

StringRef sourceLineOf(const Instruction& instruction) {
  const DILocation* location = instruction.getDebugLoc();
  if (!location || location->getLine() == 0) {
    return "";
  }
  StringRef rest = location->getSource().value_or("");
  for (unsigned line = 1; line < location->getLine(); ++line) {
    rest = rest.split('\n').second;
  }
  return rest.split('\n').first.trim();
}

}  // namespace weft::compiler
