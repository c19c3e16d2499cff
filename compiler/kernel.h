#pragma once

#include <map>

#include "compiler/inputs.h"
#include "compiler/ir.h"
#include "compiler/native.h"
#include "compiler/optimisations.h"
#include "compiler/target.h"

namespace weft::compiler {

class Simplifier;

/// Which axes a bundle's lanes and rows run along, and the remaining one.
struct Axes {
  unsigned lanes = 0;
  unsigned rows = 1;
  unsigned planes = 2;
};

/// Arrays laid out one after another, each with an element for every work-item.
class ArrayLayout {
 public:
  /// Returns the new array's offset, to be multiplied by the number of work-items.
  uint64_t add(uint64_t elementBytes, llvm::Align alignment) {
    const uint64_t offset = llvm::alignTo(bytesPerItem_, alignment);
    bytesPerItem_ = offset + elementBytes;
    return offset;
  }

  uint64_t bytesPerItem() const { return bytesPerItem_; }

 private:
  uint64_t bytesPerItem_ = 0;
};

/// A kernel on its way through the pipeline.
struct Kernel {
  const KernelSignature& signature;
  const Variant& variant;
  const Target& target;
  llvm::Module& module;
  Simplifier& simplifier;

  Function* body = nullptr;  ///< What one work-item does.
  KernelNeeds needs;
  std::map<const llvm::GlobalVariable*, uint64_t> localVariableOffsets;
  Axes axes;
  bool hasSubGroupsInLanes = false;
  ArrayLayout itemArrays;
  ArrayLayout slotArrays;
  /// What was made of each region, if someone asks.
  std::optional<std::string> explanation;

  const LaunchFacts& facts() const { return variant.facts; }
  bool isBlockForm() const { return variant.form == Variant::Form::Block; }
  bool isVectorized() const { return isBlockForm() && variant.options.vectorize; }
  bool isFor(Variant::Purpose purpose) const { return variant.purpose == purpose; }
  bool hasFullEffort() const { return variant.effort == Variant::Effort::Full; }
  bool may(Optimisation optimisation) const { return isEnabled(optimisation, variant.options); }
  /// For an optimisation that only a full variant's vector code gets.
  bool mayTune(Optimisation optimisation) const { return isVectorized() && hasFullEffort() && may(optimisation); }

  llvm::Argument* input(Input which, unsigned axis = 0) const { return inputOf(*body, which, axis); }

  /// Whether `object` is a variable, or an argument whose memory is known to overlap no other's.
  bool isDistinctObject(const Value* object) const;

  /// The size of every block along `axis`, if the facts settle it.
  std::optional<uint64_t> blockSize(unsigned axis) const;

  /// The most work-items that a block may have along `axis`.
  uint64_t largestBlockSize(unsigned axis) const;

  /// A new function in the module, for this kernel's target.
  Function* newFunction(const llvm::Twine& name, ArrayRef<Type*> parameters) const;
};

}  // namespace weft::compiler
