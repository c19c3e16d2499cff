#include <llvm/Support/FileSystem.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <atomic>
#include <fstream>

#include "compiler/debug/explain_regions.h"
#include "compiler/isolation.h"
#include "compiler/jit/machine.h"
#include "compiler/pipeline.h"

namespace weft::compiler {

using namespace llvm;

namespace {

std::string listIr(const Kernel& kernel) {
  std::string text;
  raw_string_ostream(text) << kernel.module;
  return text;
}

std::string listAssembly(const Kernel& kernel) {
  return Machine(kernel.target, kernel.variant.effort).emitAssembly(*CloneModule(kernel.module));
}

/// Writes each stage to FOLDER/KERNEL.N.STAGE.ll, where N counts this process's compiles, and beside them the assembly
/// and what was made of each region.
StageObserver dumpTo(const std::string& folder, const std::string& kernelName) {
  static std::atomic<unsigned> compiles = 0;
  const std::string stem = folder + "/" + kernelName + "." + std::to_string(compiles++);
  // A folder that cannot be made must not fail the launch.
  std::ignore = sys::fs::create_directories(folder);
  return [stem](StringRef stage, const Kernel& kernel) {
    std::ofstream(stem + "." + stage.str() + ".ll") << listIr(kernel);
    if (stage == "final") {
      std::ofstream(stem + ".s") << listAssembly(kernel);
      std::ofstream(stem + ".txt") << *kernel.explanation;
    }
  };
}

}  // namespace

std::string explain(const Program& program, const KernelSignature& kernel, const Variant& variant, Listings listings) {
  std::string text;
  runIsolated([&] {
    runPipeline(program, kernel, variant, hostTarget(variant.options), [&](StringRef stage, const Kernel& compiled) {
      if (stage == "final") {
        text = compiled.isBlockForm() ? *compiled.explanation + explainKernel(compiled)
                                      : "  each work-item runs alone, as scalar code\n";
        text += listings.ir ? listIr(compiled) : "";
        text += listings.assembly ? listAssembly(compiled) : "";
      }
    });
  });
  return text;
}

std::string generateCode(const Program& program, const KernelSignature& kernel, const Variant& variant,
                         const ObjectCache& cache) {
  const std::string& folder = variant.options.dumpFolder;
  std::string code;
  runIsolated([&] {
    code = runPipeline(program, kernel, variant, hostTarget(variant.options),
                       folder.empty() ? nullptr : dumpTo(folder, kernel.name), cache);
  });
  return code;
}

std::string generateCode(const Program& program, const KernelSignature& kernel, const Variant& variant) {
  return generateCode(program, kernel, variant, nullptr);
}

Work estimateWork(const Program& program, const KernelSignature& kernel, const Variant& variant) {
  Work work;
  runIsolated([&] { work = estimateWork(program, kernel, variant, hostTarget(variant.options)); });
  return work;
}

}  // namespace weft::compiler
