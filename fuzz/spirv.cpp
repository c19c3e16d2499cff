// Any bytes are either refused as a bad program, or become IR that is still valid once its built-ins are linked.

#include <llvm/IR/Verifier.h>

#include "compiler/builtins/link_builtins.h"
#include "compiler/frontend/signatures.h"
#include "compiler/spirv/read_module.h"
#include "fuzz/fuzzer.h"

namespace weft::fuzz {

using namespace compiler;

/// `fuzz/run` adds the modules that the conformance tests make. This is a header and nothing else.
std::vector<std::string> seeds() {
  constexpr uint32_t kHeader[] = {0x07230203, 0x10000, 0, 1, 0};
  return {std::string(reinterpret_cast<const char*>(kHeader), sizeof kHeader)};
}

void tryInput(std::string_view input) {
  accepts(Error::Cause::Program, [&] {
    spirv::Settings settings;
    // The module's own size varies the constants, so that an input needs nothing beside the module.
    for (const auto& [id, bytes] : inspectSpirv(input)) {
      settings.specializations[id] = input.size() / 4 % 5 - 1;
    }
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = spirv::readModule(input, settings, context);
    describeKernels(*module);
    measureGlobalVariables(*module);
    linkBuiltins(*module);
    expect(!llvm::verifyModule(*module, &llvm::errs()), "the IR is valid");
  });
}

}  // namespace weft::fuzz
