// weft-opt: compiles one kernel under stated facts, and prints its IR after one stage of the pipeline.

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>

#include "compiler/error.h"
#include "compiler/isolation.h"
#include "compiler/pipeline.h"

namespace weft::compiler {
namespace {

namespace cl = llvm::cl;

cl::OptionCategory own("weft-opt");
cl::opt<std::string> path(cl::Positional, cl::Required, cl::desc("FILE.cl"), cl::cat(own));
cl::opt<std::string> kernelName("kernel", cl::desc("The kernel, if not the first"), cl::cat(own));
cl::opt<std::string> buildOptions("options", cl::desc("OpenCL build options"), cl::cat(own));
cl::opt<std::string> stage("after", cl::init("final"), cl::cat(own),
                           cl::desc("prepared, simplified, scheduled, split, emitted or final"));
cl::opt<std::string> level("level", cl::desc("An instruction set, as for WEFT_CPU, if not this machine's"),
                           cl::cat(own));
cl::list<uint64_t> localSize("local", cl::CommaSeparated, cl::desc("The local size"), cl::cat(own));
cl::list<uint64_t> globalSize("global", cl::CommaSeparated, cl::desc("The global size"), cl::cat(own));
cl::list<unsigned> bundle("bundle", cl::CommaSeparated, cl::desc("Lanes, columns and rows"), cl::cat(own));
cl::list<std::string> disabled("disable", cl::CommaSeparated, cl::desc("As for WEFT_DISABLE"), cl::cat(own));
cl::opt<bool> areDistinct("distinct", cl::desc("No two buffers overlap"), cl::cat(own));
cl::opt<bool> isQuick("quick", cl::desc("Make the first variant, not the one for a hot kernel"), cl::cat(own));
cl::opt<bool> isItem("item", cl::desc("Make the form for thread and fiber"), cl::cat(own));
cl::opt<bool> isWeak("weak-order", cl::desc("Take the memory order to be as weak as Arm's"), cl::cat(own));
cl::opt<bool> isScalar("scalar", cl::desc("Do not vectorize"), cl::cat(own));

template <typename Array, typename List>
std::optional<Array> paddedWithOnes(const List& given) {
  Array values = {1, 1, 1};
  std::copy_n(given.begin(), std::min(given.size(), values.size()), values.begin());
  return given.empty() ? std::nullopt : std::optional(values);
}

Variant variantFor(const KernelSignature& kernel) {
  return {.form = isItem ? Variant::Form::Item : Variant::Form::Block,
          .effort = isQuick ? Variant::Effort::Quick : Variant::Effort::Full,
          .facts = {.localSize = paddedWithOnes<Size3>(localSize),
                    .globalSize = paddedWithOnes<Size3>(globalSize),
                    .hasUniformGroups = true,
                    .hasZeroOffset = true,
                    .hasSmallIds = true,
                    .hasSmallBuffers = true,
                    .arguments = std::vector(kernel.arguments.size(), ArgumentFacts{.isDistinct = areDistinct})},
          .options = {.vectorize = !isScalar, .disabled = disabled, .bundle = paddedWithOnes<BundleSize>(bundle)}};
}

void printStage() {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) {
    throw Error(Error::Cause::Program, path + ": " + file.getError().message());
  }
  const Program program = build((*file)->getBuffer(), buildOptions).program;
  const auto kernel =
      llvm::find_if(program.kernels, [](const auto& each) { return kernelName.empty() || each.name == kernelName; });
  if (kernel == program.kernels.end()) {
    throw Error(Error::Cause::Program, path + " has no kernel " + kernelName);
  }
  Target target = level.empty() ? hostTarget({}) : targetOfLevel(level);
  target.hasWeakMemoryOrder |= isWeak;
  bool hasPrinted = false;
  runPipeline(program, *kernel, variantFor(*kernel), target, [&](llvm::StringRef name, const Kernel& compiled) {
    if (name == stage) {
      llvm::outs() << compiled.module;
      llvm::outs().flush();
      hasPrinted = true;
    }
  });
  if (!hasPrinted) {
    throw Error(Error::Cause::Options, "this form of kernel has no stage " + stage);
  }
}

}  // namespace
}  // namespace weft::compiler

int main(int argc, char** argv) try {
  llvm::cl::HideUnrelatedOptions(weft::compiler::own);
  llvm::cl::ParseCommandLineOptions(argc, argv, "Prints a kernel's IR after one stage of Weft's pipeline\n");
  weft::compiler::runIsolated(weft::compiler::printStage);
  return 0;
} catch (const std::exception& error) {
  llvm::errs() << error.what() << "\n";
  return 1;
}
