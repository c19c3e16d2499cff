#include "compiler/regions/live_values.h"

#include <llvm/ADT/EquivalenceClasses.h>

#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Whether running `value` again later, for a work-item that has run it, gives the same result cheaply.
bool canRecompute(const Instruction& value) {
  return (isPure(value) || value.isIntDivRem()) && !value.getType()->isFPOrFPVectorTy();
}

}  // namespace

Type* storedType(Type* type) { return type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(32) : type; }

LiveValues::LiveValues(const Shapes& shapes, const DenseSet<BasicBlock*>& resumptions, ArrayLayout& layout) {
  const Flow& flow = shapes.flow();
  live_[flow.root().block];
  for (BasicBlock* resumption : resumptions) {
    live_[resumption];
  }
  if (resumptions.empty()) {
    return;
  }
  for (const Input input : {Input::Slot, Input::SlotCount}) {
    ofSlots_.insert(inputOf(*flow.root().block->getParent(), input));
  }
  for (BasicBlock* block : flow.blocks()) {
    for (Instruction& value : *block) {
      classify(value, shapes);
      findBarriersCrossedBy(value, resumptions);
    }
  }
  for (auto& [resumption, values] : live_) {
    for (Instruction* value : growing(values)) {
      if (meansOf(value) != Means::Recomputed) {
        continue;
      }
      for (Value* operand : value->operands()) {
        if (auto* instruction = dyn_cast<Instruction>(operand); instruction && values.insert(instruction)) {
          crossed_[instruction].push_back(resumption);
        }
      }
    }
  }
  assignArrays(flow, layout);
}

const SetVector<Instruction*>& LiveValues::at(BasicBlock* resumption) const { return live_.at(resumption); }

void LiveValues::classify(const Instruction& value, const Shapes& shapes) {
  if (canRecompute(value) &&
      any_of(value.operand_values(), [&](const Value* each) { return ofSlots_.contains(each); })) {
    ofSlots_.insert(&value);
    means_[&value] = Means::Recomputed;
    return;
  }
  unsigned cost = canRecompute(value) ? 1 : tuning::kMostToRecompute + 1;
  for (const Value* operand : value.operands()) {
    if (const auto* instruction = dyn_cast<Instruction>(operand); instruction && cost <= tuning::kMostToRecompute) {
      cost += meansOf(instruction) == Means::Array ? tuning::kMostToRecompute : recomputeCost_.lookup(instruction);
    }
  }
  if (cost <= tuning::kMostToRecompute) {
    recomputeCost_[&value] = cost;
    means_[&value] = Means::Recomputed;
  } else {
    means_[&value] = shapes.of(&value).isUniform() ? Means::Uniform : Means::Array;
  }
}

void LiveValues::findBarriersCrossedBy(Instruction& value, const DenseSet<BasicBlock*>& resumptions) {
  SmallPtrSet<BasicBlock*, 16> liveIn;
  SmallVector<BasicBlock*> pending;
  auto isLiveIn = [&](BasicBlock* block) {
    if (block != value.getParent() && liveIn.insert(block).second) {
      pending.push_back(block);
    }
  };
  for (const Use& use : value.uses()) {
    auto* phi = dyn_cast<PHINode>(use.getUser());
    isLiveIn(phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
  }
  while (!pending.empty()) {
    BasicBlock* block = pending.pop_back_val();
    if (resumptions.contains(block)) {
      live_[block].insert(&value);
      crossed_[&value].push_back(block);
    }
    for_each(predecessors(block), isLiveIn);
  }
}

// The values that phis join are one variable of the source. In one array, those that pass through need no copy.
void LiveValues::assignArrays(const Flow& flow, ArrayLayout& layout) {
  EquivalenceClasses<const Instruction*> variables;
  SmallVector<const Instruction*> kept;
  for (const BasicBlock* block : flow.blocks()) {
    for (const Instruction& value : *block) {
      if (crossed_.contains(&value) && meansOf(&value) == Means::Array) {
        kept.push_back(&value);
        variables.insert(&value);
      }
      if (const auto* phi = dyn_cast<PHINode>(&value)) {
        for (const Value* incoming : make_filter_range(phi->incoming_values(), IsaPred<Instruction>)) {
          variables.unionSets(phi, cast<Instruction>(incoming));
        }
      }
    }
  }
  struct Array {
    uint64_t offset;
    DenseSet<BasicBlock*> inUseAt;
  };
  // A value that no phi joins to another can take any array of its type, as the steps of an unrolled loop do in turn.
  DenseMap<const Instruction*, SmallVector<Array, 1>> arraysOfVariable;
  DenseMap<const Type*, SmallVector<Array, 1>> arraysOfType;
  for (const Instruction* value : kept) {
    const ArrayRef<BasicBlock*> barriers = crossed_.at(value);
    auto& arrays = hasSingleElement(variables.members(value)) ? arraysOfType[value->getType()]
                                                              : arraysOfVariable[variables.getLeaderValue(value)];
    Array* array = find_if(arrays, [&](const Array& each) {
      return none_of(barriers, [&](BasicBlock* barrier) { return each.inUseAt.contains(barrier); });
    });
    if (array == arrays.end()) {
      Type* type = storedType(value->getType());
      const DataLayout& data = value->getDataLayout();
      array = &arrays.emplace_back(Array{layout.add(data.getTypeAllocSize(type), data.getABITypeAlign(type)), {}});
    }
    array->inUseAt.insert_range(barriers);
    arrays_[value] = array->offset;
  }
}

}  // namespace weft::compiler
