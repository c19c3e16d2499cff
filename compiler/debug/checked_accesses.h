#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// What one instruction reads or writes through one pointer.
struct CheckedAccess {
  Instruction* instruction;
  unsigned pointerOperand;
  llvm::WeakTrackingVH bytes;
  llvm::Align alignment;
  uint32_t flags;  ///< Of a `CheckedSite`.
  /// It may learn from another work-item that that one's accesses are done.
  bool acquires = false;
  /// Whether the checker is to be told, or to tell, which of its components are unset.
  bool hasOrigins = false;

  Value* pointer() const { return instruction->getOperand(pointerOperand); }
  bool has(uint32_t flag) const { return (flags & flag) != 0; }
  bool mayBeIn(AddressSpace space) const;
  std::optional<uint64_t> knownBytes() const;

  /// The parts that may be set or unset on their own: those of a vector, or the words of a small copy.
  unsigned components() const;

  /// Whether it is at a known offset within a private or constant variable.
  bool isPlainlyInBounds() const;
};

/// A copy has two, the read first.
SmallVector<CheckedAccess, 2> accessesOf(Instruction& instruction);

/// All of them, with those marked that are part of a lock or a flag.
SmallVector<CheckedAccess> findAccesses(Function& function);

/// Brings accesses close to what the source says, and drops none that is out of bounds. Private structures become
/// values, which keeps their pointers traceable, and a load reads only the components that are used.
///
///   t = *p; x = t[1]    =>    x = ((float*)p)[1]
void exposeAccesses(Function& function);

}  // namespace weft::compiler
