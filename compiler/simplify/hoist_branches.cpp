#include "compiler/simplify/hoist_branches.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/loop_facts.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/simplifier.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// `if (condition) side; join:`
struct Triangle {
  BranchInst* branch;
  BasicBlock* side;
  BasicBlock* join;
};

std::optional<Triangle> findInvariantTriangle(BasicBlock& side, const Loop& loop) {
  BasicBlock* head = side.getSinglePredecessor();
  BasicBlock* join = side.getSingleSuccessor();
  auto* branch = head ? dyn_cast<BranchInst>(head->getTerminator()) : nullptr;
  if (!branch || !join || !is_contained(successors(head), join) || pred_size(join) != 2 || join == loop.getHeader() ||
      !loop.isLoopInvariant(branch->getCondition())) {
    return std::nullopt;
  }
  const auto isInvariant = [&](const Value* value) {
    return loop.isLoopInvariant(value) || cast<Instruction>(value)->getParent() == &side;
  };
  const auto canMove = [&](const Instruction& each) { return all_of(each.operand_values(), isInvariant); };
  return all_of(drop_end(side), isPure) && all_of(drop_end(side), canMove) && all_of(join->phis(), canMove)
             ? std::optional(Triangle{branch, &side, join})
             : std::nullopt;
}

/// What is left in the loop is empty, and folds away.
void moveBefore(const Triangle& triangle, Instruction* place) {
  // The loop might not have come to the branch, so its condition may be poison.
  Value* condition = Builder(place).CreateFreeze(triangle.branch->getCondition());
  BasicBlock* head = place->getParent();
  Instruction* end = SplitBlockAndInsertIfThen(condition, place, false);
  auto* branch = cast<BranchInst>(head->getTerminator());
  if (triangle.branch->getSuccessor(0) != triangle.side) {
    branch->swapSuccessors();
  }
  branch->copyMetadata(*triangle.branch, {LLVMContext::MD_prof});
  end->getParent()->splice(end->getIterator(), triangle.side, triangle.side->begin(),
                           triangle.side->getTerminator()->getIterator());
  for (PHINode& phi : make_early_inc_range(triangle.join->phis())) {
    phi.replaceIncomingBlockWith(triangle.side, end->getParent());
    phi.replaceIncomingBlockWith(triangle.branch->getParent(), head);
    phi.moveBefore(place->getParent()->begin());
  }
}

bool hoistOnce(Function& function) {
  const LoopFacts facts(function);
  SmallVector<std::pair<Triangle, Instruction*>> moves;
  for (BasicBlock& side : function) {
    const Loop* loop = facts.loops.getLoopFor(&side);
    BasicBlock* before = loop ? loop->getLoopPredecessor() : nullptr;
    if (const std::optional<Triangle> triangle = before ? findInvariantTriangle(side, *loop) : std::nullopt) {
      moves.emplace_back(*triangle, before->getTerminator());
    }
  }
  for (const auto& [triangle, place] : moves) {
    moveBefore(triangle, place);
  }
  return !moves.empty();
}

}  // namespace

void hoistBranches(Kernel& kernel) {
  for (unsigned round = 0; round < tuning::kHoistingRounds && hoistOnce(*kernel.body); ++round) {
    kernel.simplifier.optimise(*kernel.body);
  }
}

}  // namespace weft::compiler
