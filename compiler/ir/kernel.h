#pragma once

#include <llvm/IR/ValueHandle.h>

#include <map>

#include "compiler/ir/inputs.h"
#include "compiler/ir/regions.h"
#include "compiler/ir/tags.h"
#include "compiler/native.h"
#include "compiler/target/target.h"

namespace weft::compiler {

class Simplifier;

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

struct LocalLayout {
  std::map<const llvm::GlobalVariable*, uint64_t> offsets;
  uint64_t bytes = 0;
  uint64_t scratchBytesPerItem = 0;
};

/// A kernel on its way through the passes.
struct Kernel {
  const KernelSignature& signature;
  const Variant& variant;
  const Target& target;
  llvm::Module& module;
  Simplifier& simplifier;

  Function* body = nullptr;  ///< What one work-item does. Once that is emitted, the entry point.
  llvm::DISubprogram* description = body->getSubprogram();

  /// What has been decided. Only a chooser writes here.
  Schedule schedule;
  /// Of the loops that the schedule numbers, in order.
  SmallVector<llvm::WeakVH, 0> loopHeaders;

  /// It uses a sub-group function or requires a size, and so may count on how sub-groups run.
  bool knowsSubGroups = false;
  /// One sub-group may spin until another has got on, and they share a thread.
  bool yields = false;

  LocalLayout localLayout;
  ArrayLayout contextArrays;  ///< What lasts for a tile.
  ArrayLayout slotArrays;     ///< What lasts for a bundle.
  Regions regions;
  KernelNeeds needs;
  bool isSmall = false;  ///< Its passes take little time beside the code generator.

  const LaunchFacts& facts() const { return variant.facts; }
  bool isTileForm() const { return variant.form == Variant::Form::Tile; }
  bool isVectorized() const { return isTileForm() && variant.options.vectorize; }
  bool isFor(Variant::Purpose purpose) const { return variant.purpose == purpose; }
  bool hasFullEffort() const { return variant.effort == Variant::Effort::Full; }

  /// Whether the optimisations that add little code are to run.
  bool isThorough() const { return hasFullEffort() || (isSmall && isVectorized()); }
  /// Whether the user has left on the optimisation with this name.
  bool may(llvm::StringRef optimisation) const { return !llvm::is_contained(variant.options.disabled, optimisation); }

  /// What choosers are to follow where it is safe. A quick variant is given nothing.
  const Schedule& given() const;

  bool mergesGroups() const { return schedule.mergesGroups.value_or(false); }
  bool hasSubGroupsInLanes() const { return schedule.hasSubGroupsInLanes.value_or(false); }
  Axes axes() const { return schedule.axes.value_or(Axes()); }
  /// The same, unless `function` is a region that is turned.
  Axes axesOf(const Function& function) const;

  /// The number of `loop` in the schedule. One that a pass has made has none.
  std::optional<unsigned> numberOf(const Loop& loop) const;

  /// What has been decided for one field of `loop`.
  template <typename Field>
  std::optional<Field> decided(const Loop& loop, std::optional<Field> LoopSchedule::* field) const {
    const std::optional<unsigned> number = numberOf(loop);
    return number ? lookUp(schedule.loops, *number, field) : std::nullopt;
  }

  /// A chooser's last step: what was given for one field of `loop`, or else `preferred`, is decided.
  template <typename Field>
  void decide(const Loop& loop, std::optional<Field> LoopSchedule::* field, Field preferred) {
    if (const std::optional<unsigned> number = numberOf(loop)) {
      schedule.loops[*number].*field = lookUp(given().loops, *number, field).value_or(preferred);
    }
  }

  llvm::Argument* input(Input which, unsigned axis = 0) const { return inputOf(*body, which, axis); }

  /// Whether `object` is a variable, or an argument whose memory is known to overlap no other's.
  bool isDistinctObject(const Value* object) const;

  /// The most work-items along `axis` that a tile of merged groups may have.
  uint64_t mergedTileLimit(unsigned axis) const;

  /// The size of every tile along `axis`, if the facts settle it.
  std::optional<uint64_t> tileSize(unsigned axis) const;

  /// What the size of every tile along `axis` is a multiple of.
  uint64_t tileGrain(unsigned axis) const;

  /// The most work-items that a tile may have along `axis`.
  uint64_t largestTileSize(unsigned axis) const;

  /// The body and then the subroutines, each before those that it calls once inputs are bound.
  SmallVector<Function*> functions() const;
  /// The same, with the regions in the body's place.
  SmallVector<Function*> regionsAndSubroutines() const;
  /// The instructions of the second of those, once the body is split, and until then of the first.
  uint64_t size() const;

  /// A new function in the module, for this kernel's target.
  Function* newFunction(const llvm::Twine& name, ArrayRef<Type*> parameters, Type* result = nullptr) const;
};

/// Gives each of the body's loops its number in the schedule, outer ones first.
void numberLoops(Kernel& kernel);

}  // namespace weft::compiler
