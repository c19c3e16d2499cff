#pragma once

#include <memory>
#include <string>

#include "compiler/ir/basics.h"
#include "compiler/target/target.h"

namespace llvm {
class TargetMachine;
}

namespace weft::compiler {

/// LLVM's code generator for a target, on loan to one thread. Making one costs as much as a small kernel does.
class Machine {
 public:
  explicit Machine(const Target& target, Variant::Effort effort = Variant::Effort::Quick);
  ~Machine();

  llvm::TargetMachine& generator() { return *generator_; }
  llvm::DataLayout dataLayout() const;

  /// Modules with the same key give the same object file. Each function names the processor that it is for.
  std::string keyOf(const llvm::Module& module) const;

  std::string emitObject(llvm::Module& module);
  std::string emitAssembly(llvm::Module& module);

 private:
  std::unique_ptr<llvm::TargetMachine> generator_;
  Variant::Effort effort_;
};

}  // namespace weft::compiler
