// Any bytes are either refused as a bad program, or become IR that is still valid once its built-ins are linked.

#include <llvm/IR/Verifier.h>

#include <cstdlib>

#include "compiler/builtins/link_builtins.h"
#include "compiler/error.h"
#include "compiler/frontend/signatures.h"
#include "compiler/spirv/read_module.h"

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)

// LLVM's libraries are not instrumented, so they would not undo what its inline allocator poisons.
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() { return "allow_user_poisoning=0"; }

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace weft::compiler;
  try {
    spirv::Settings settings;
    // The module's own size varies the constants, so that an input needs nothing beside the module.
    for (const auto& [id, bytes] : inspectSpirv({data, size})) {
      settings.specializations[id] = size / 4 % 5 - 1;
    }
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = spirv::readModule({data, size}, settings, context);
    describeKernels(*module);
    measureGlobalVariables(*module);
    linkBuiltins(*module);
    if (llvm::verifyModule(*module, &llvm::errs())) {
      std::abort();
    }
  } catch (const Error& error) {
    if (error.cause() != Error::Cause::Program) {
      throw;
    }
  }
  return 0;
}

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
