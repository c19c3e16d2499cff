// Clang does not mangle the names of the pipe functions, so this finds their parameters.

#include "compiler/builtins/builtin_call.h"

namespace weft::compiler {

Expansion findPipe(const Prototype& prototype) {
  static constexpr const char* kMiddles[] = {"", "void*, ", "unsigned int, ", "ocl_reserveid, ",
                                             "ocl_reserveid, unsigned int, void*, "};
  if (!llvm::StringRef(prototype.name).contains("_pipe") || !prototype.parameters.empty()) {
    return {};
  }
  for (const char* middle : kMiddles) {
    if (const std::string key = prototype.name + "(ocl_pipe, " + middle + "unsigned int, unsigned int)";
        Library::has(key)) {
      return [key](const BuiltinCall& call) {
        return call.callLibrary(key, llvm::SmallVector<llvm::Value*>(call.instruction.args()));
      };
    }
  }
  return {};
}

}  // namespace weft::compiler
