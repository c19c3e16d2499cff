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
  auto endsLine = [](char letter) { return letter == '\n' || letter == '\r'; };  // As Clang counts lines.
  StringRef rest = location->getSource().value_or("");
  for (unsigned line = 1; line < location->getLine(); ++line) {
    rest = rest.drop_until(endsLine);
    rest = rest.substr(rest.starts_with("\r\n") ? 2 : 1);
  }
  return rest.take_until(endsLine).trim();
}

}  // namespace weft::compiler
