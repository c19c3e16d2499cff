#pragma once

#include "compiler/ir/tags.h"

namespace weft::compiler {

// A subroutine is a function that is compiled once and called. It neither waits nor touches memory atomically, so to
// the passes a call of one is only some reads and writes. Once inputs are bound it takes the body's arguments, as a
// region does, and then its own.

inline bool isSubroutine(const Function& function) { return function.hasFnAttribute(kSubroutine); }

/// Null unless `value` is a call of a subroutine.
inline Function* subroutineCalledBy(const Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && isSubroutine(*callee) ? callee : nullptr;
}

inline bool callsSubroutine(const Instruction& instruction) { return subroutineCalledBy(&instruction) != nullptr; }

inline uint64_t operationsOf(const Function& subroutine) {
  return subroutine.getFnAttributeAsParsedInteger(kSubroutine);
}

inline auto callsOf(Function& subroutine) {
  return llvm::map_to_vector(subroutine.users(), llvm::CastTo<llvm::CallInst>);
}

}  // namespace weft::compiler
