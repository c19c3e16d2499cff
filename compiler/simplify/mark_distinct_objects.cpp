#include "compiler/simplify/mark_distinct_objects.h"

#include <llvm/ADT/SmallBitVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Divides memory into parts that do not overlap, with an alias scope for each.
class Partition {
 public:
  explicit Partition(const Kernel& kernel) : context_(kernel.module.getContext()) {
    // The first parts hold whatever in each address space has no part of its own.
    spaces_ = {kPrivate, kGlobal, kConstant, kLocal};
    for (GlobalVariable& variable : kernel.module.globals()) {
      if (variable.getAddressSpace() == kLocal) {
        addPart(&variable);
      }
    }
    for (const llvm::Argument& argument : kernel.body->args()) {
      if (kernel.isDistinctObject(&argument)) {
        addPart(&argument);
      }
    }
    MDBuilder metadata(context_);
    MDNode* domain = metadata.createAnonymousAliasScopeDomain();
    while (scopes_.size() < spaces_.size()) {
      scopes_.push_back(metadata.createAnonymousAliasScope(domain));
    }
  }

  void mark(Instruction& access, const Value* pointer) {
    const SmallBitVector parts = partsReachedBy(pointer);
    access.setMetadata(LLVMContext::MD_alias_scope, scopesOf(parts));
    access.setMetadata(LLVMContext::MD_noalias, scopesOf(~parts));
  }

 private:
  void addPart(const Value* object) {
    partOf_[object] = spaces_.size();
    spaces_.push_back(object->getType()->getPointerAddressSpace());
  }

  SmallBitVector partsReachedBy(const Value* pointer) const {
    SmallVector<const Value*> objects;
    getUnderlyingObjects(pointer, objects, nullptr, 0);
    SmallBitVector parts(spaces_.size());
    for (const Value* object : objects) {
      const unsigned space = object->getType()->getPointerAddressSpace();
      if (const auto own = partOf_.find(object); own != partOf_.end()) {
        parts.set(own->second);
      } else if (isa<llvm::Argument, GlobalVariable, AllocaInst>(object) && space != kGeneric) {
        parts.set(space);
      } else {
        for (const auto& [part, spaceOfPart] : enumerate(spaces_)) {
          parts[part] = parts[part] || space == kGeneric || space == spaceOfPart;
        }
      }
    }
    return parts;
  }

  MDNode* scopesOf(const SmallBitVector& parts) const {
    return MDNode::get(context_, map_to_vector(parts.set_bits(), [&](unsigned part) { return scopes_[part]; }));
  }

  LLVMContext& context_;
  SmallVector<unsigned> spaces_;
  SmallVector<Metadata*> scopes_;
  DenseMap<const Value*, unsigned> partOf_;
};

}  // namespace

void markDistinctObjects(Kernel& kernel) {
  Partition partition(kernel);
  for (Instruction& instruction : instructions(*kernel.body)) {
    if (const Value* pointer = getLoadStorePointerOperand(&instruction)) {
      partition.mark(instruction, pointer);
    }
  }
}

}  // namespace weft::compiler
