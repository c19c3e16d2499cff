#pragma once

#include <optional>

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// How a value changes from one work-item to the next along an axis: it grows by `amount`, at least in its low `bits`.
///
///   get_local_id(0) * 4          stride 4, exact
///   (ulong)(uint)(gid - 1)       stride 1 in the low 32 bits, since it may wrap
///   clamp(gid, 0, n)             stride 1 in no bits, which is to say likely
///   table[gid]                   no stride
struct Stride {
  static constexpr unsigned kExact = 64;

  std::optional<int64_t> amount;
  unsigned bits = 0;

  static Stride uniform() { return {0, kExact}; }
  static Stride exact(int64_t amount) { return {amount, kExact}; }
  static Stride varying() { return {}; }

  bool isExact() const { return amount && bits == kExact; }
  bool isUniform() const { return amount == 0 && bits == kExact; }
  bool holdsInLow32Bits() const { return amount && bits >= 32; }

  /// The same stride, as a likelihood only.
  Stride likely() const { return {amount, 0}; }

  bool operator==(const Stride&) const = default;
};

/// The stride of a value that is one of two, all work-items choosing alike.
Stride either(const Stride& first, const Stride& second);

/// The stride of the result of `instruction`, which is no phi, from those of its operands.
Stride strideOfResult(const Instruction& instruction, llvm::function_ref<Stride(const Value*)> strideOf);

/// For how many work-items in a row `instruction` keeps to its likely stride at best, where that is known: 16 for
/// `lid % 16` and for `lid / 16`.
std::optional<uint64_t> periodOf(const Instruction& instruction, int64_t operandStride);

}  // namespace weft::compiler
