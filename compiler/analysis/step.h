#pragma once

#include <optional>

#include "compiler/ir.h"

namespace weft::compiler {

/// How a value changes from one work-item to the next along an axis: it grows by `stride`, at least in its low `bits`.
///
///   get_local_id(0) * 4          stride 4, exact
///   (ulong)(uint)(gid - 1)       stride 1 in the low 32 bits, since it may wrap
///   clamp(gid, 0, n)             stride 1 in no bits, which is to say likely
///   table[gid]                   no stride
struct Step {
  static constexpr unsigned kExact = 64;

  std::optional<int64_t> stride;
  unsigned bits = 0;

  static Step uniform() { return {0, kExact}; }
  static Step exact(int64_t stride) { return {stride, kExact}; }
  static Step varying() { return {}; }

  bool isExact() const { return stride && bits == kExact; }
  bool isUniform() const { return stride == 0 && bits == kExact; }
  bool holdsInLow32Bits() const { return stride && bits >= 32; }

  /// The same stride, as a likelihood only.
  Step likely() const { return {stride, 0}; }

  bool operator==(const Step&) const = default;
};

/// The step of a value that is one of two, all work-items choosing alike.
Step either(const Step& first, const Step& second);

/// The step of the result of `instruction`, which is no phi, from those of its operands.
Step stepOfResult(const Instruction& instruction, llvm::function_ref<Step(const Value*)> stepOf);

/// For how many work-items in a row `instruction` keeps to its likely stride at best, where that is known: 16 for
/// `lid % 16` and for `lid / 16`.
std::optional<uint64_t> periodOf(const Instruction& instruction, int64_t operandStride);

}  // namespace weft::compiler
