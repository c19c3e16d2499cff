#include "compiler/schedule/privatise_totals.h"

#include <llvm/IR/MDBuilder.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/waiting.h"
#include "compiler/ir/subroutines.h"

namespace weft::compiler {

using namespace llvm;

namespace {

using Operation = Total::Operation;

/// Only those whose order makes no difference.
Operation operationOf(const AtomicRMWInst& update) {
  switch (update.getOperation()) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub:
      return Operation::Add;
    case AtomicRMWInst::And:
      return Operation::And;
    case AtomicRMWInst::Or:
      return Operation::Or;
    case AtomicRMWInst::Xor:
      return Operation::Xor;
    case AtomicRMWInst::Min:
      return Operation::Min;
    case AtomicRMWInst::Max:
      return Operation::Max;
    case AtomicRMWInst::UMin:
      return Operation::UnsignedMin;
    case AtomicRMWInst::UMax:
      return Operation::UnsignedMax;
    default:
      return Operation::None;
  }
}

/// None unless they are all that `buffer` is used for, and are all alike.
SmallVector<AtomicRMWInst*> findUpdates(llvm::Argument* buffer) {
  SetVector<Value*> pointers;
  pointers.insert(buffer);
  SmallVector<AtomicRMWInst*> updates;
  for (Value* pointer : growing(pointers)) {
    for (const Use& use : pointer->uses()) {
      auto* update = dyn_cast<AtomicRMWInst>(use.getUser());
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(use.getUser())) {
        pointers.insert(use.getUser());
      } else if (update && use.getOperandNo() == 0 && update->use_empty() && objectOf(pointer) == buffer &&
                 operationOf(*update) != Operation::None) {
        updates.push_back(update);
      } else {
        return {};
      }
    }
  }
  const auto kindOf = [](const AtomicRMWInst* each) { return std::pair(operationOf(*each), each->getType()); };
  return all_equal(map_range(updates, kindOf)) ? updates : SmallVector<AtomicRMWInst*>();
}

/// Through a pointer that it has read or computed, a kernel could see any buffer.
bool mayReachAnything(const Instruction& instruction) {
  return callsSubroutine(instruction) ||
         any_of(std::array{addressReadBy(instruction), addressWrittenBy(instruction)}, [](const Value* pointer) {
           SmallVector<const Value*> objects;
           if (pointer && is_contained({kGlobal, kConstant, kGeneric}, addressSpaceOf(pointer))) {
             getUnderlyingObjects(pointer, objects, nullptr, 0);
           }
           return !all_of(objects, IsaPred<llvm::Argument, GlobalVariable, AllocaInst>);
         });
}

void privatise(AtomicRMWInst* update, Value* ownTotals, unsigned number) {
  Builder builder(update);
  Instruction* ifOwn = nullptr;
  Instruction* ifShared = nullptr;
  SplitBlockAndInsertIfThenElse(builder.CreateIsNotNull(builder.CreateAnd(ownTotals, uint64_t{1} << number)),
                                update->getIterator(), &ifOwn, &ifShared,
                                MDBuilder(builder.getContext()).createLikelyBranchWeights());
  auto* plain = cast<AtomicRMWInst>(Builder(ifOwn).Insert(update->clone()));
  plain->setSyncScopeID(SyncScope::SingleThread);
  update->moveBefore(ifShared->getIterator());
}

}  // namespace

Changed privatiseTotals(Kernel& kernel, Analyses& analyses) {
  Function& body = *kernel.body;
  if (collect<AtomicRMWInst>(body).empty() || waitsForOthers(analyses.flow(body)) ||
      any_of(instructions(body), mayReachAnything)) {
    return Changed::Nothing;
  }
  unsigned count = 0;
  for (const auto& [index, argument] : enumerate(kernel.signature.arguments)) {
    const auto updates = argument.kind == Argument::Kind::GlobalPointer
                             ? findUpdates(kernel.input(Input::Parameters, index))
                             : SmallVector<AtomicRMWInst*>();
    if (updates.empty() || count == kernel.needs.totals.size() ||
        updates.front()->getType()->getIntegerBitWidth() < 32) {
      continue;
    }
    kernel.needs.totals[count] = {operationOf(*updates.front()),
                                  static_cast<uint16_t>(updates.front()->getType()->getIntegerBitWidth() / 8),
                                  static_cast<uint32_t>(index)};
    for (AtomicRMWInst* update : updates) {
      privatise(update, kernel.input(Input::OwnTotals), count);
    }
    ++count;
  }
  return count == 0 ? Changed::Nothing : Changed::ControlFlow;
}

}  // namespace weft::compiler
