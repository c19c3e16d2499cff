#pragma once

#include <map>
#include <optional>

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// An address as a sum of scaled values and a constant, in as many bits as tell the places of its object
/// apart. Two with the same terms are a known distance apart.
///
///   &p[i * 3 + 1].y    =>    1 * p + 24 * i + 12
struct LinearAddress {
  std::map<const Value*, int64_t> terms;
  int64_t offset = 0;
  unsigned bits = 0;

  /// None if the constant is very large.
  static std::optional<LinearAddress> of(const Value* pointer, const llvm::DataLayout& layout);
};

/// A plain load or store whose address is linear.
struct LinearAccess {
  Instruction* instruction;
  LinearAddress address;
  int64_t bytes;

  static std::optional<LinearAccess> of(Instruction& instruction);

  int64_t begin() const { return address.offset; }
  int64_t end() const { return begin() + bytes; }
  bool isBeside(const LinearAccess& other) const { return address.terms == other.address.terms; }
  bool overlaps(const LinearAccess& other) const { return begin() < other.end() && other.begin() < end(); }
};

}  // namespace weft::compiler
