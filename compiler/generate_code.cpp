#include <llvm/Support/FileSystem.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <atomic>
#include <fstream>

#include "compiler/isolation.h"
#include "compiler/jit/machine.h"
#include "compiler/pipeline.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Writes each stage to FOLDER/KERNEL.N.STAGE.ll, where N counts this process's compiles, and the assembly beside them.
StageObserver dumpTo(const std::string& folder, const std::string& kernelName) {
  static std::atomic<unsigned> compiles = 0;
  const std::string stem = folder + "/" + kernelName + "." + std::to_string(compiles++);
  // A folder that cannot be made must not fail the launch.
  std::ignore = sys::fs::create_directories(folder);
  return [stem](StringRef stage, const Kernel& kernel) {
    std::string text;
    raw_string_ostream(text) << kernel.module;
    std::ofstream(stem + "." + stage.str() + ".ll") << text;
    if (stage == "final") {
      std::ofstream(stem + ".s") << Machine(kernel.target).emitAssembly(*CloneModule(kernel.module));
    }
  };
}

}  // namespace

std::string generateCode(const Program& program, const KernelSignature& kernel, const Variant& variant) {
  const std::string& folder = variant.options.dumpFolder;
  std::string code;
  runIsolated([&] {
    code = runPipeline(program, kernel, variant, hostTarget(variant.options),
                       folder.empty() ? nullptr : dumpTo(folder, kernel.name));
  });
  return code;
}

}  // namespace weft::compiler
