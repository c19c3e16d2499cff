// weft-opt: runs the compiler on one kernel under stated facts, with the verifier on, and prints what comes of it.
//
//   weft-opt k.cl --local 64 --after scheduled        the whole pipeline, up to a stage or a pass
//   weft-opt k.ll --passes lock-step,strip-mine       these passes alone, on a piece of IR

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/TargetSelect.h>

#include <chrono>

#include "compiler/driver/pipeline.h"
#include "compiler/error.h"
#include "compiler/support/isolation.h"
#include "compiler/tools/fragment.h"
#include "compiler/tools/print_shapes.h"

namespace weft::compiler {
namespace {

namespace cl = llvm::cl;

enum class Print { Ir, Shapes, Schedule, Times };

cl::OptionCategory own("weft-opt");
cl::opt<std::string> path(cl::Positional, cl::Required, cl::desc("FILE.cl, or FILE.ll with --passes"), cl::cat(own));
cl::opt<std::string> kernelName("kernel", cl::desc("The kernel, if not the first"), cl::cat(own));
cl::opt<std::string> buildOptions("options", cl::desc("OpenCL build options"), cl::cat(own));
cl::opt<std::string> after("after", cl::init("final"), cl::cat(own),
                           cl::desc("A pass, or prepared, simplified, scheduled, split, emitted or final"));
cl::list<std::string> passes("passes", cl::CommaSeparated, cl::desc("Run only these, on IR"), cl::cat(own));
cl::opt<Print> what("print", cl::desc("What to print"), cl::cat(own),
                    cl::values(clEnumValN(Print::Ir, "ir", "The module"),
                               clEnumValN(Print::Shapes, "shapes", "The body, with the shape of each value"),
                               clEnumValN(Print::Schedule, "schedule", "What has been decided"),
                               clEnumValN(Print::Times, "times",
                                          "The time of each pass, and the instructions after it")));
cl::opt<std::string> level("level", cl::desc("An instruction set of any architecture, if not this machine's"),
                           cl::cat(own));
cl::list<uint64_t> localSize("local", cl::CommaSeparated, cl::desc("The local size"), cl::cat(own));
cl::list<uint64_t> globalSize("global", cl::CommaSeparated, cl::desc("The global size"), cl::cat(own));
cl::list<uint64_t> values("values", cl::CommaSeparated, cl::desc("The bits of the first arguments"), cl::cat(own));
cl::list<std::string> contents("contents", cl::CommaSeparated,
                               cl::desc("The bytes of the first arguments, in hexadecimal"), cl::cat(own));
cl::opt<std::string> schedule("schedule", cl::desc("As for WEFT_SCHEDULE"), cl::cat(own));
cl::list<std::string> disabled("disable", cl::CommaSeparated, cl::desc("As for WEFT_DISABLE"), cl::cat(own));
cl::opt<bool> areDistinct("distinct", cl::desc("No two buffers overlap"), cl::cat(own));
cl::opt<bool> isQuick("quick", cl::desc("Make the first variant, not the one for a hot kernel"), cl::cat(own));
cl::opt<bool> isItem("item", cl::desc("Make the form for thread and fiber"), cl::cat(own));
cl::opt<bool> isScalar("scalar", cl::desc("Do not vectorize"), cl::cat(own));
cl::opt<Variant::Purpose> purpose("purpose", cl::desc("What the item form is for"), cl::cat(own),
                                  cl::values(clEnumValN(Variant::Purpose::Check, "check", "weft check"),
                                             clEnumValN(Variant::Purpose::Debug, "debug", "A debugger")));

[[noreturn]] void refuse(const std::string& message) { throw Error(Error::Cause::Options, message); }

std::optional<Size3> paddedWithOnes(const cl::list<uint64_t>& given) {
  Size3 size = {1, 1, 1};
  std::copy_n(given.begin(), std::min(given.size(), size.size()), size.begin());
  return given.empty() ? std::nullopt : std::optional(size);
}

Variant variantFor(const KernelSignature& kernel) {
  std::vector arguments(kernel.arguments.size(), ArgumentFacts{.isDistinct = areDistinct});
  for (const auto& [argument, value] : llvm::zip(arguments, values)) {
    argument.value = value;
  }
  for (const auto& [argument, digits] : llvm::zip(arguments, contents)) {
    if (!llvm::tryGetFromHex(digits, argument.contents)) {
      refuse(digits + " is not hexadecimal");
    }
  }
  for (const std::string& name : disabled) {
    if (!llvm::is_contained(optimisationNames(), name)) {
      refuse("no optimisation is named " + name);
    }
  }
  return {.form = isItem ? Variant::Form::Item : Variant::Form::Tile,
          .effort = isQuick ? Variant::Effort::Quick : Variant::Effort::Full,
          .facts = {.localSize = paddedWithOnes(localSize),
                    .globalSize = paddedWithOnes(globalSize),
                    .hasUniformGroups = true,
                    .hasZeroOffset = true,
                    .hasSmallIds = true,
                    .hasSmallBuffers = true,
                    .hasAlignedBuffers = true,
                    .arguments = arguments},
          .options = {.vectorize = !isScalar,
                      .disabled = disabled,
                      .schedule = Schedule::parse(schedule),
                      .verifies = what != Print::Times},
          .purpose = purpose};
}

Target chosenTarget() {
  const std::optional<Target> target = level.empty() ? hostTarget({}) : targetOfLevel(level);
  if (!target) {
    refuse("no instruction set is named " + level);
  }
  return *target;
}

void print(const Kernel& kernel) {
  if (what == Print::Shapes) {
    printShapes(llvm::outs(), kernel);
  } else if (what == Print::Schedule) {
    llvm::outs() << kernel.schedule.text() << "\n";
  } else {
    llvm::outs() << kernel.module;
  }
  llvm::outs().flush();
}

void printTimes(const Program& program, const KernelSignature& kernel) {
  using Clock = std::chrono::steady_clock;
  Clock::time_point last = Clock::now();
  uint64_t size = 0;
  const auto report = [&](llvm::StringRef name) {
    const std::chrono::duration<double, std::milli> time = Clock::now() - last;
    llvm::outs() << llvm::formatv("{0,-22} {1,9:F2} ms {2,8}\n", name, time.count(), size);
    last = Clock::now();
  };
  runPipeline(program, kernel, variantFor(kernel), chosenTarget(), [&](llvm::StringRef name, const Kernel& compiled) {
    if (findPass(name)) {
      size = compiled.module.getInstructionCount();
      report(name);
    }
  });
  report("(machine code)");
}

void runOnSource(llvm::StringRef source) {
  const Program program = build(source, buildOptions).program;
  const auto kernel =
      llvm::find_if(program.kernels, [](const auto& each) { return kernelName.empty() || each.name == kernelName; });
  if (kernel == program.kernels.end()) {
    refuse(path + " has no kernel " + kernelName);
  }
  if (what == Print::Times) {
    printTimes(program, *kernel);
    return;
  }
  bool hasPrinted = false;
  runPipeline(program, *kernel, variantFor(*kernel), chosenTarget(), [&](llvm::StringRef name, const Kernel& compiled) {
    if (name == after && !std::exchange(hasPrinted, true)) {
      print(compiled);
    }
  });
  if (!hasPrinted) {
    refuse("no pass or stage named " + after + " runs for this variant");
  }
}

void runOnIr(llvm::StringRef text) {
  std::vector<Pass> chosen;
  for (const std::string& name : passes) {
    const Pass* pass = findPass(name);
    if (!pass) {
      refuse("no pass is named " + name);
    }
    chosen.push_back(*pass);
  }
  Fragment fragment(text, kernelName);
  fragment.run(chosen, variantFor(fragment.signature()), chosenTarget(), print);
}

void run() {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) {
    refuse(path + ": " + file.getError().message());
  }
  (passes.empty() ? runOnSource : runOnIr)((*file)->getBuffer());
}

}  // namespace
}  // namespace weft::compiler

int main(int argc, char** argv) try {
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
  llvm::cl::HideUnrelatedOptions(weft::compiler::own);
  llvm::cl::ParseCommandLineOptions(argc, argv, "Runs Weft's passes on one kernel\n");
  weft::compiler::runIsolated(weft::compiler::run);
  return 0;
} catch (const std::exception& error) {
  llvm::errs() << error.what() << "\n";
  return 1;
}
