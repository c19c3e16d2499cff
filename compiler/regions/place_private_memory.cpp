#include "compiler/regions/place_private_memory.h"

#include "compiler/cost/prices.h"
#include "compiler/ir/normalise_flow.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/simplifier.h"
#include "compiler/ir/subroutines.h"
#include "compiler/regions/interleave.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The largest tile then stays well below the size of a bounded object.
constexpr uint64_t kMostBoundedBytesPerItem = 64 << 10;

/// The inputs that say where a work-item's variables are.
struct Arena {
  Input start;
  Input count;
  Input index;
};
constexpr Arena kForTile{Input::ContextArena, Input::ItemCount, Input::Item};
constexpr Arena kForBundle{Input::SlotArena, Input::SlotCount, Input::Slot};

/// Where the work-item's own `bytes` are in the array at `offset`.
Value* emitOwn(Function& function, const Arena& arena, uint64_t offset, uint64_t bytes) {
  Builder builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  Value* start = arrayStart(builder, inputOf(function, arena.start), inputOf(function, arena.count), offset);
  return builder.CreatePtrAdd(start, builder.CreateMul(inputOf(function, arena.index), builder.getInt64(bytes)));
}

void place(Kernel& kernel, const PrivateFamily& family, bool lastsForTile, uint64_t granule) {
  const Arena& arena = lastsForTile ? kForTile : kForBundle;
  DenseMap<Function*, Value*> owns;
  for (Instruction* access : granule == 0 ? ArrayRef<Instruction*>() : family.accesses.getArrayRef()) {
    Function* function = access->getFunction();
    Value*& own = owns[function];
    own = own ? own : emitOwn(*function, arena, 0, granule);
    interleaveAccess(access, own, inputOf(*function, arena.count), granule);
  }
  for (Value* pointer : family.pointers) {
    if (auto* derived = dyn_cast<Instruction>(pointer); derived && granule != 0) {
      derived->dropPoisonGeneratingFlags();
    }
  }
  for (AllocaInst* variable : family.variables) {
    const Align alignment = std::max(variable->getAlign(), assumeAligned(granule));
    const uint64_t bytes = alignTo(*variable->getAllocationSize(kernel.module.getDataLayout()), alignment);
    const uint64_t offset = (lastsForTile ? kernel.contextArrays : kernel.slotArrays).add(bytes, alignment);
    replaceAndErase(variable, granule != 0 ? madeUpAddress(variable->getType(), offset)
                                           : emitOwn(*variable->getFunction(), arena, offset, bytes));
  }
}

void passArenas(Function& subroutine) {
  for (CallInst* call : callsOf(subroutine)) {
    for (const Input input :
         {kForTile.start, kForTile.count, kForTile.index, kForBundle.start, kForBundle.count, kForBundle.index}) {
      Value* own = inputOf(*call->getFunction(), input);
      call->setArgOperand(indexOf(input),
                          inputOf(subroutine, input)->use_empty() ? PoisonValue::get(own->getType()) : own);
    }
  }
}

}  // namespace

Value* arrayStart(Builder& builder, Value* arena, Value* count, uint64_t offset) {
  return builder.CreatePtrAdd(arena, builder.CreateMul(count, builder.getInt64(offset)));
}

Changed placePrivateMemory(Kernel& kernel, Analyses& analyses) {
  SmallVector<const BasicBlock*> barriers;
  for (const Instruction& barrier : make_filter_range(instructions(*kernel.body), isCollective)) {
    barriers.push_back(barrier.getParent());
  }
  // Placing one family may add loops, so all are judged first.
  const SmallVector<Function*> functions = kernel.functions();
  SmallVector<std::pair<AllocaInst*, bool>> lifetimes;
  DenseSet<const AllocaInst*> judged;
  DenseMap<const BasicBlock*, double> frequencies;
  for (Function* function : functions) {
    for (AllocaInst* variable : collect<AllocaInst>(*function)) {
      if (!judged.contains(variable)) {
        const PrivateFamily family(variable);
        judged.insert_range(family.variables);
        lifetimes.emplace_back(variable, family.crosses(barriers, *kernel.body));
      }
    }
  }
  for (Function* function : judged.empty() ? ArrayRef<Function*>() : functions) {
    for (const BasicBlock& block : *function) {
      frequencies[&block] = frequencyOf(&block, analyses.flow(*function));
    }
  }
  for (const auto& [variable, lastsForTile] : lifetimes) {
    const uint64_t granule =
        kernel.schedule.interleaves == true ? prepareToInterleave(PrivateFamily(variable), frequencies) : 0;
    place(kernel, PrivateFamily(variable), lastsForTile, granule);
  }

  const bool isBounded =
      kernel.slotArrays.bytesPerItem() + kernel.contextArrays.bytesPerItem() <= kMostBoundedBytesPerItem;
  for (Function* function : reverse(functions)) {
    for (const Input arena : {Input::SlotArena, Input::ContextArena}) {
      tag(*inputOf(*function, arena), kBounded, isBounded ? 32 : 64);
    }
    if (!judged.empty()) {
      kernel.simplifier.foldArithmetic(*function);
      normaliseFlow(kernel, *function);
      passArenas(*function);
    }
  }
  return judged.empty() ? Changed::Nothing : Changed::ControlFlow;
}

}  // namespace weft::compiler
