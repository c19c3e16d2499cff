// LLVM's FixIrreduciblePass loses phi operands where one branch leads to two entries, and takes any entry for the
// header.

#include "compiler/ir/make_reducible.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/ir/demote_values.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

using Blocks = SmallSetVector<BasicBlock*, 8>;

/// Whether no entry of `cycle` can be reached again without passing `block`.
bool liesOnEveryRound(const BasicBlock* block, const Cycle& cycle) {
  return none_of(cycle.entries(), [&](BasicBlock* entry) {
    SmallVector<BasicBlock*> pending(successors(entry));
    SmallPtrSet<const BasicBlock*, 16> seen = {block};
    while (entry != block && !pending.empty()) {
      BasicBlock* next = pending.pop_back_val();
      if (next == entry) {
        return true;
      }
      if (cycle.contains(next) && seen.insert(next).second) {
        append_range(pending, successors(next));
      }
    }
    return false;
  });
}

/// The blocks at which an iteration is to start.
Blocks chooseStarts(const Cycle& cycle) {
  Blocks barriers;
  SmallVector<BasicBlock*> candidates;
  for (BasicBlock* block : cycle.blocks()) {
    if (any_of(*block, [](const Instruction& each) { return primitiveOf(&each) == Primitive::Barrier; })) {
      barriers.insert(block);
    } else if (any_of(*block, [](const Instruction& each) { return isCollective(each) || needsConvergence(each); })) {
      candidates.push_back(block);
    }
  }
  if (!barriers.empty()) {
    return barriers;
  }
  append_range(candidates, cycle.entries());
  const auto* start = find_if(candidates, [&](const BasicBlock* each) { return liesOnEveryRound(each, cycle); });
  return start != candidates.end() ? Blocks(start, start + 1) : Blocks(from_range, cycle.entries());
}

void addHeader(const Cycle& cycle) {
  Function& function = *cycle.getHeader()->getParent();
  const Blocks starts = chooseStarts(cycle);
  Blocks targets = starts;
  targets.insert_range(cycle.entries());
  const SmallVector<AllocaInst*> variables = demoteValues(to_vector(cycle.blocks()));

  BasicBlock* header = BasicBlock::Create(function.getContext(), "dispatch", &function);
  Builder builder(header);
  PHINode* wanted = builder.CreatePHI(builder.getInt32Ty(), 0, "target");
  // Or LLVM would thread the jumps back to where they were.
  insertConverge(builder);
  for (const auto& [number, target] : enumerate(targets)) {
    for (BasicBlock* from : Blocks(pred_begin(target), pred_end(target))) {
      if (!cycle.contains(from) || starts.contains(target)) {
        BasicBlock* edge = BasicBlock::Create(function.getContext(), "jump", &function);
        Builder(edge).CreateBr(header);
        from->getTerminator()->replaceSuccessorWith(target, edge);
        wanted->addIncoming(builder.getInt32(number), edge);
      }
    }
  }
  SwitchInst* dispatch = builder.CreateSwitch(wanted, targets.front());
  for (const unsigned number : seq<unsigned>(1, targets.size())) {
    dispatch->addCase(builder.getInt32(number), targets[number]);
  }
  DominatorTree dominators(function);
  PromoteMemToReg(variables, dominators);
}

const Cycle* findOutermostIrreducible(const CycleInfo& cycles) {
  for (const Cycle* outermost : cycles.toplevel_cycles()) {
    for (const Cycle* cycle : depth_first(outermost)) {
      if (!cycle->isReducible()) {
        return cycle;
      }
    }
  }
  return nullptr;
}

}  // namespace

bool makeReducible(Function& function) {
  for (bool hasChanged = false;; hasChanged = true) {
    CycleInfo cycles;
    cycles.compute(function);
    const Cycle* cycle = findOutermostIrreducible(cycles);
    if (!cycle) {
      return hasChanged;
    }
    // What cannot be reached would otherwise count among the ways in.
    if (!EliminateUnreachableBlocks(function)) {
      addHeader(*cycle);
    }
  }
}

}  // namespace weft::compiler
