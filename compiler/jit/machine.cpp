#include "compiler/jit/machine.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <atomic>
#include <mutex>

#include "compiler/cost/tuning.h"
#include "compiler/error.h"

namespace weft::compiler {

using namespace llvm;

namespace {

// Any generator serves any target of this architecture, since each function names its own features. An exchange
// takes no lock that `fork` could leave held.
std::atomic<TargetMachine*> spareGenerator = nullptr;

TargetMachine* newGenerator(const Target& target) {
  static std::once_flag registration;
  std::call_once(registration, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    // Sinking pulls apart a bundle's vectors, which are interleaved to hide each other's latency. The option belongs
    // to Weft's own copy of LLVM.
    cl::getRegisteredOptions().at("disable-machine-sink")->addOccurrence(0, "", "true");
    // The schedulers compare a block's memory accesses in pairs, up to this many at a time.
    cl::getRegisteredOptions().at("dag-maps-huge-region")->addOccurrence(0, "", "256");
    // Otherwise `CodeGenPrepare` starts over with the whole function after each of many changes.
    cl::getRegisteredOptions().at("cgpp-huge-func")->addOccurrence(0, "", "100");
  });
  const Triple triple(target.triple);
  std::string complaint;
  const llvm::Target* backEnd = TargetRegistry::lookupTarget(triple, complaint);
  if (!backEnd) {
    throw Error(Error::Cause::Internal, complaint);
  }
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  options.EmitStackSizeSection = true;
  return backEnd->createTargetMachine(triple, target.baseCpu, "", options, Reloc::PIC_, CodeModel::Small);
}

/// The code generator's passes. Quick code goes without those that cost much and gain little on a CPU that reorders
/// instructions itself. The schedulers' time grows with the cube of a block's memory accesses, and the combiner's with
/// the square of its length. So does the coalescer's with the blocks that one variable lives through.
class Passes : public legacy::PassManager {
 public:
  Passes(Variant::Effort effort, const Module& module)
      : effort_(effort),
        hasManyBlocks_(
            any_of(module, [](const Function& each) { return each.size() > 2 * tuning::kMostQuickBlocks; })) {}

  void add(Pass* pass) override {
    std::unique_ptr<Pass> owned(pass);
    const PassInfo* info = Pass::lookupPassInfo(pass->getPassID());
    const StringRef name = info ? info->getPassArgument() : "";
    const bool isCostly = is_contained({"canon-freeze", "loop-reduce", "machine-combiner", "machine-scheduler",
                                        "post-RA-sched", "postmisched"},
                                       name) ||
                          (name == "register-coalescer" && hasManyBlocks_);
    if (!isCostly || effort_ == Variant::Effort::Full) {
      legacy::PassManager::add(owned.release());
    }
  }

 private:
  Variant::Effort effort_;
  bool hasManyBlocks_;
};

/// Left to itself, a context prints its diagnostics and exits after an error.
void noteError(const DiagnosticInfo* diagnostic, void* errors) {
  if (diagnostic->getSeverity() == DS_Error) {
    raw_string_ostream stream(*static_cast<std::string*>(errors));
    DiagnosticPrinterRawOStream printer(stream);
    diagnostic->print(printer);
    stream << "\n";
  }
}

std::string emit(TargetMachine& generator, Variant::Effort effort, Module& module, CodeGenFileType type) {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  Passes passes(effort, module);
  if (generator.addPassesToEmitFile(passes, stream, nullptr, type)) {
    throw Error(Error::Cause::Internal, "LLVM cannot emit code for this CPU");
  }
  std::string errors;
  module.getContext().setDiagnosticHandlerCallBack(noteError, &errors, /*RespectFilters=*/true);
  passes.run(module);
  module.getContext().setDiagnosticHandlerCallBack(nullptr);
  if (!errors.empty()) {
    throw Error(Error::Cause::Program, "the kernel cannot be compiled for this CPU: " + errors);
  }
  return std::string(bytes);
}

}  // namespace

Machine::Machine(const Target& target, Variant::Effort effort)
    : generator_(spareGenerator.exchange(nullptr)), effort_(effort) {
  if (!generator_) {
    generator_.reset(newGenerator(target));
  }
}

Machine::~Machine() { generator_.reset(spareGenerator.exchange(generator_.release())); }

DataLayout Machine::dataLayout() const { return generator_->createDataLayout(); }

std::string Machine::keyOf(const Module& module) const {
  SmallString<0> bitcode;
  BitcodeWriter writer(bitcode);
  writer.writeModule(module);
  writer.writeStrtab();
  return std::string(bitcode) + static_cast<char>(effort_);
}

std::string Machine::emitObject(Module& module) {
  return emit(*generator_, effort_, module, CodeGenFileType::ObjectFile);
}

std::string Machine::emitAssembly(Module& module) {
  return emit(*generator_, effort_, module, CodeGenFileType::AssemblyFile);
}

}  // namespace weft::compiler
