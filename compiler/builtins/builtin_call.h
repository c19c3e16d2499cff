#pragma once

// A built-in is either a function of the library, or is expanded in place. Expanding suits those that depend on an
// address space or a literal argument, or have thousands of overloads that differ by a few instructions.

#include <llvm/IR/IRBuilder.h>

#include <functional>

#include "compiler/builtins/library.h"
#include "compiler/builtins/prototype.h"

namespace weft::compiler {

/// One call, with a builder that inserts in front of it.
struct BuiltinCall {
  const Prototype& prototype;
  llvm::CallInst& instruction;
  llvm::IRBuilder<>& builder;
  Library& library;

  llvm::Value* argument(unsigned index) const { return instruction.getArgOperand(index); }
  llvm::Type* resultType() const { return instruction.getType(); }

  /// A pointer argument as it was before Clang made it generic for the call.
  llvm::Value* pointer(unsigned index) const;

  /// A variable in the caller's private memory.
  llvm::AllocaInst* temporary(llvm::Type* type) const;

  /// `result`, which arithmetic or a conversion has made, with a NaN that is the same in every variant.
  llvm::Value* computed(llvm::Value* result) const;

  llvm::CallInst* callLibrary(std::string_view key, llvm::ArrayRef<llvm::Value*> arguments) const;
};

/// Emits what replaces a call, and returns its result. Empty if a family has no such built-in.
using Expansion = std::function<llvm::Value*(const BuiltinCall&)>;

Expansion findAtomic(const Prototype& prototype);
Expansion findBlockAccess(const Prototype& prototype);
Expansion findConversion(const Prototype& prototype);
Expansion findEnqueue(const Prototype& prototype);
Expansion findFailure(const Prototype& prototype);
Expansion findMemoryAccess(const Prototype& prototype);
Expansion findPipe(const Prototype& prototype);
Expansion findPrintf(const Prototype& prototype);
Expansion findSelection(const Prototype& prototype);
Expansion findInLibrary(const Prototype& prototype);

/// An integer with zeros above it, an address, or the bits of a double.
llvm::Value* toWord(llvm::IRBuilder<>& builder, llvm::Value* value);

/// The address and the number of the words that `formatPrintf` takes.
std::pair<llvm::Value*, llvm::Value*> packForPrintf(const BuiltinCall& call, llvm::ArrayRef<llvm::Value*> arguments);

/// Calls one of the functions that `findHostFunction` knows.
llvm::Value* callHost(const BuiltinCall& call, llvm::StringRef name, llvm::Type* result,
                      llvm::ArrayRef<llvm::Value*> arguments);

enum class Rounding { Default, ToNearest, TowardZero, Up, Down };

/// Takes a suffix such as "_rtz" off the end of `name`.
Rounding consumeRounding(llvm::StringRef& name);

/// Converts between floating-point types, or vectors of them.
llvm::Value* convertFloat(const BuiltinCall& call, llvm::Value* value, llvm::Type* type, Rounding rounding);

/// Makes each cast from a floating-point number to an integer mean what `convert_` does.
void defineCasts(llvm::Function& function);

}  // namespace weft::compiler
