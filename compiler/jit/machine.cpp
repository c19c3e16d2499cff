#include "compiler/jit/machine.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <atomic>
#include <mutex>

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

std::string emit(TargetMachine& generator, Module& module, CodeGenFileType type) {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  legacy::PassManager passes;
  if (generator.addPassesToEmitFile(passes, stream, nullptr, type)) {
    throw Error(Error::Cause::Internal, "LLVM cannot emit code for this CPU");
  }
  passes.run(module);
  return std::string(bytes);
}

}  // namespace

Machine::Machine(const Target& target) : generator_(spareGenerator.exchange(nullptr)) {
  if (!generator_) {
    generator_.reset(newGenerator(target));
  }
}

Machine::~Machine() { generator_.reset(spareGenerator.exchange(generator_.release())); }

DataLayout Machine::dataLayout() const { return generator_->createDataLayout(); }

std::string Machine::emitObject(Module& module) { return emit(*generator_, module, CodeGenFileType::ObjectFile); }

std::string Machine::emitAssembly(Module& module) { return emit(*generator_, module, CodeGenFileType::AssemblyFile); }

}  // namespace weft::compiler
