#pragma once

// All that passes tell each other in the IR. LLVM may drop any of it, so a missing tag is always the cautious answer.

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// On a pointer argument: `addressBitsFor` the object that it points into.
inline constexpr llvm::StringLiteral kBounded = "weft-bounded";

/// On a function: it stays a call, and has about so many operations, with those of all that it calls.
inline constexpr llvm::StringLiteral kSubroutine = "weft-subroutine";

/// On an argument of a subroutine: its stride across lanes, at every call.
inline constexpr llvm::StringLiteral kStride = "weft-stride";

/// On a load: it may be made by permuting a table in registers.
inline constexpr llvm::StringLiteral kTable = "weft.table";

/// On a load: its lanes mostly lie within a register or two of each other.
inline constexpr llvm::StringLiteral kWindow = "weft.window";

/// On a load or store: the lanes that make it together mostly have the same index.
inline constexpr llvm::StringLiteral kAgreed = "weft.agreed";

/// On an atomic or volatile read, or a fence: no loop waits on it.
inline constexpr llvm::StringLiteral kNotAwaited = "weft.not_awaited";

/// On a sub-group barrier: it is Weft's own, and only keeps accesses in lock step.
inline constexpr llvm::StringLiteral kInStep = "weft.in_step";

/// On a variable: work-items that run one after the other may share it, even across barriers.
inline constexpr llvm::StringLiteral kShareable = "weft.shareable";

/// On a program-scope variable: the name by which the host finds it.
inline constexpr llvm::StringLiteral kHostName = "weft-host-name";

/// On a comparison: it mostly comes out alike for a whole bundle.
inline constexpr llvm::StringLiteral kMostlyUniform = "weft.mostly_uniform";

/// On a load or store of a value that crosses a barrier: which context array it touches.
inline constexpr llvm::StringLiteral kContextArray = "weft.context_array";

/// On a load or store: how many bytes further on to prefetch.
inline constexpr llvm::StringLiteral kPrefetch = "weft.prefetch";

inline void tag(Instruction& instruction, llvm::StringRef name) {
  instruction.setMetadata(name, llvm::MDNode::get(instruction.getContext(), {}));
}

inline void tag(Instruction& instruction, llvm::StringRef name, int64_t number) {
  llvm::Constant* value = llvm::ConstantInt::getSigned(Type::getInt64Ty(instruction.getContext()), number);
  instruction.setMetadata(name, llvm::MDNode::get(instruction.getContext(), llvm::ConstantAsMetadata::get(value)));
}

inline void tag(llvm::Argument& argument, llvm::StringRef name, int64_t number) {
  argument.addAttr(llvm::Attribute::get(argument.getContext(), name, std::to_string(number)));
}

inline std::optional<int64_t> numberIn(const llvm::Argument& argument, llvm::StringRef name) {
  const llvm::Attribute attribute = argument.getParent()->getAttributes().getParamAttr(argument.getArgNo(), name);
  int64_t number = 0;
  return attribute.getValueAsString().getAsInteger(10, number) ? std::nullopt : std::optional(number);
}

inline std::optional<int64_t> numberIn(const Instruction& instruction, llvm::StringRef name) {
  const llvm::MDNode* node = instruction.getMetadata(name);
  return node ? std::optional(llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(0))->getSExtValue())
              : std::nullopt;
}

}  // namespace weft::compiler
