#pragma once

#include "compiler/check_records.h"
#include "compiler/debug/checked_accesses.h"
#include "compiler/debug/checked_objects.h"

namespace weft::compiler {

/// An access that is about to be checked, with the arguments that `Checks::access` would be given.
struct Question {
  const CheckedAccess& access;
  Value* object;
  Value* address;
  Value* bytes;
  Value* origins;  ///< Null if it has none.
};

/// Emits what the checker would do for an access that is plainly sound, which is several times faster than calling it.
///
///   if (within(object) && !isOpen(cell.write)) cell.read = touch; else goto doubt
///
/// Each method leaves the builder where the access has passed, and goes to `doubt` with nothing changed if it has not.
class PlainAccesses {
 public:
  PlainAccesses(Builder& builder, const Kernel& kernel, const CheckCalls& calls, CheckedObjects& objects,
                const CheckedCode& code)
      : ir_(builder), kernel_(kernel), calls_(calls), objects_(objects), code_(code) {}

  /// For an object that no work-item writes.
  void passUnshared(const Question& question, BasicBlock* doubt);

  /// Whether `passShared` can be used: for a plain load or store of a few cells of local or global memory.
  bool canPassShared(const CheckedAccess& access) const;
  void passShared(const Question& question, BasicBlock* doubt);

 private:
  uint64_t shiftOf(const CheckedAccess& access) const;
  uint64_t cellsOf(const CheckedAccess& access) const;

  void leaveIf(Value* condition, BasicBlock* target, bool isLikely = false);
  void requireWithin(const Question& question, uint64_t flags);
  Value* word(Value* record, size_t offset);
  Value* link(Value* record, size_t offset);
  Value* findLocalCell(Value* piece);
  Value* findGlobalCell(Value* piece);
  void leaveIfOpen(Value* slot, size_t since, bool isLocal, BasicBlock* ifOpen);
  void passOrigins(const Question& question, Value* localOffset);
  void remember(Value* slot, llvm::AtomicOrdering ordering);

  Builder& ir_;
  const Kernel& kernel_;
  const CheckCalls& calls_;
  CheckedObjects& objects_;
  const CheckedCode& code_;
  BasicBlock* doubt_ = nullptr;
  Value* group_ = nullptr;
};

}  // namespace weft::compiler
