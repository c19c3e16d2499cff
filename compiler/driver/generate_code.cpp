#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <atomic>
#include <fstream>

#include "compiler/debug/keep_lines.h"
#include "compiler/driver/explanation.h"
#include "compiler/driver/pipeline.h"
#include "compiler/jit/machine.h"
#include "compiler/support/isolation.h"

namespace weft::compiler {

using namespace llvm;

namespace {

std::string listIr(const Module& module) {
  std::string text;
  raw_string_ostream(text) << module;
  return text;
}

/// A copy without what only tools read.
std::unique_ptr<Module> bareCode(const Kernel& kernel) {
  std::unique_ptr<Module> module = CloneModule(kernel.module);
  StripDebugInfo(*module);
  if (GlobalVariable* remarks = module->getNamedGlobal(kRemarksSymbol)) {
    remarks->eraseFromParent();
  }
  return module;
}

std::string listAssembly(const Kernel& kernel) {
  return Machine(kernel.target, kernel.variant.effort).emitAssembly(*bareCode(kernel));
}

/// Writes each stage to FOLDER/KERNEL.N.STAGE.ll, where N counts this process's compiles. Beside them go the code after
/// each pass that changed it, the assembly and the explanation.
class Dump {
 public:
  Dump(const std::string& folder, const std::string& kernelName) {
    static std::atomic<unsigned> compiles = 0;
    stem_ = folder + "/" + kernelName + "." + std::to_string(compiles++);
    // A folder that cannot be made must not fail the launch.
    std::ignore = sys::fs::create_directories(folder);
  }

  void operator()(StringRef name, const Kernel& kernel) {
    explanation_.observe(name, kernel);
    std::string ir = listIr(kernel.module);
    if (!findPass(name)) {
      std::ofstream(stem_ + "." + name.str() + ".ll") << ir;
    } else if (ir != lastIr_) {
      std::ofstream(stem_ + ".passes", lastIr_.empty() ? std::ios::trunc : std::ios::app)
          << "; after " << name.str() << "\n"
          << ir;
      lastIr_ = std::move(ir);
    }
    if (name == "final") {
      std::ofstream(stem_ + ".s") << listAssembly(kernel);
      std::ofstream(stem_ + ".txt") << explanation_.text();
    }
  }

 private:
  std::string stem_;
  std::string lastIr_;
  Explanation explanation_;
};

}  // namespace

std::string explain(const Program& program, const KernelSignature& kernel, const Variant& variant, Listings listings) {
  Explanation explanation;
  std::string text;
  runIsolated([&] {
    runPipeline(program, kernel, variant, hostTarget(variant.options), [&](StringRef name, const Kernel& compiled) {
      explanation.observe(name, compiled);
      if (name == "final") {
        text = explanation.text() + (listings.ir ? listIr(*bareCode(compiled)) : "") +
               (listings.assembly ? listAssembly(compiled) : "");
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
                       folder.empty() ? Observer() : Dump(folder, kernel.name), cache);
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
