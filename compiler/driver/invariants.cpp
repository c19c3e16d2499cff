// Each check walks the code for itself, and shares nothing but the analyses with the pass that it checks.

#include "compiler/driver/invariants.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>

#include "compiler/analysis/bundle.h"
#include "compiler/analysis/obstacles.h"
#include "compiler/analysis/waiting.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/subroutines.h"
#include "compiler/lower/keep_warps_in_step.h"

namespace weft::compiler {

using namespace llvm;

namespace {

using Test = function_ref<bool(const Instruction&)>;

Breach forbid(const Function& function, const char* what, Test test) {
  const auto found = find_if(instructions(function), test);
  return found == inst_end(function) ? Breach() : Breach{what, &*found};
}

/// The first breach that `check` finds in any of `things`.
Breach checkEach(auto&& things, auto check) {
  for (auto&& thing : things) {
    if (const Breach breach = check(thing); breach.what) {
      return breach;
    }
  }
  return {};
}

Breach checkSettled(const Kernel& kernel, Analyses&) {
  return checkEach(kernel.module, [](const Function& function) {
    return forbid(function, "a multiply-add may or may not be fused", [](const Instruction& each) {
      return isa<IntrinsicInst>(each) && cast<IntrinsicInst>(each).getIntrinsicID() == Intrinsic::fmuladd;
    });
  });
}

Breach checkInlined(const Kernel& kernel, Analyses&) {
  return forbid(*kernel.body, "a call is left", [](const Instruction& each) {
    const Function* callee = isa<CallInst>(each) ? cast<CallInst>(each).getCalledFunction() : nullptr;
    return callee && !callee->isDeclaration() && !callee->hasFnAttribute(Attribute::Cold) && !isSubroutine(*callee);
  });
}

Breach checkBound(const Kernel& kernel, Analyses&) {
  return forbid(*kernel.body, "a query is unanswered", [](const Instruction& each) {
    return primitiveOf(&each).value_or(Primitive::Barrier) < Primitive::LaneBallot;
  });
}

Breach checkPlaced(const Kernel& kernel, Analyses&) {
  return forbid(*kernel.body, "a local variable is in use", [](const Instruction& each) {
    return any_of(each.operand_values(), [](const Value* operand) {
      return isa<GlobalVariable>(operand) && operand->getType()->getPointerAddressSpace() == kLocal;
    });
  });
}

Breach checkFlowOf(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  ReversePostOrderTraversal<const Function*> order(&function);
  if (containsIrreducibleCFG<const BasicBlock*>(order, loops)) {
    return {"a cycle has several entries"};
  }
  if (count_if(function, [](const BasicBlock& block) { return succ_empty(&block); }) > 1) {
    return {"there are several returns"};
  }
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (!loop->isLoopSimplifyForm()) {
      return {"a loop lacks a preheader, a single latch or exits of its own", loop->getHeader()->getTerminator()};
    }
    if (!loop->isLCSSAForm(dominators)) {
      return {"a value leaves a loop without a phi", loop->getHeader()->getTerminator()};
    }
  }
  return checkEach(function, [&](const BasicBlock& block) -> Breach {
    const Instruction* end = block.getTerminator();
    const bool isTwoWay = end->getNumSuccessors() < 2 || end->getSuccessor(0) != end->getSuccessor(1);
    return !dominators.isReachableFromEntry(&block)         ? Breach{"a block cannot be reached", end}
           : !isa<BranchInst, ReturnInst>(end) || !isTwoWay ? Breach{"a block ends in no plain branch", end}
                                                            : Breach();
  });
}

Breach checkNormalFlow(const Kernel& kernel, Analyses&) {
  const Breach breach = checkFlowOf(*kernel.body);
  return breach.what ? breach
                     : checkEach(kernel.regionsAndSubroutines(), [](Function* each) { return checkFlowOf(*each); });
}

Breach checkLowered(const Kernel& kernel, Analyses&) {
  return forbid(*kernel.body, "a ballot or a shuffle is left",
                [](const Instruction& each) { return primitiveOf(&each) >= Primitive::SubGroupBallot; });
}

/// The first instruction that passes `test` on some way from the start of `block` that has no barrier.
const Instruction* findInRegionFrom(const BasicBlock* start, Test test) {
  SetVector<const BasicBlock*> reached;
  reached.insert(start);
  for (const BasicBlock* block : growing(reached)) {
    const auto stop = find_if(*block, [&](const Instruction& each) { return isCollective(each) || test(each); });
    if (stop == block->end()) {
      reached.insert_range(successors(block));
    } else if (!isCollective(*stop)) {
      return &*stop;
    }
  }
  return nullptr;
}

/// Whether some of the work-items that reconverge at `join` may be held at a barrier on their way there.
bool mayArriveLate(const BasicBlock* join, const Shapes& shapes, Test isBarrier) {
  const Flow& flow = shapes.flow();
  SetVector<const BasicBlock*> before;
  before.insert_range(predecessors(join));
  for (const BasicBlock* block : growing(before)) {
    if (flow.position(block) < flow.firstPositionOnWayTo(join)) {
      continue;
    }
    if (shapes.divergence().isPartial(block) && any_of(*block, isBarrier)) {
      return true;
    }
    before.insert_range(predecessors(block));
  }
  return false;
}

/// Whether all who start an iteration of `loop` and are still in it come to the same barriers.
bool allWaitTogetherIn(const Loop& loop, const Shapes& shapes) {
  return all_of(loop.blocks(), [&](const BasicBlock* block) {
    return none_of(*block, isCollective) ||
           (shapes.flow().loopOf(block) == &loop && !shapes.divergence().isApart(block, loop.getHeader()));
  });
}

Breach checkConverged(const Kernel& kernel, Analyses& analyses) {
  if (!hasCollective(*kernel.body)) {
    return {};
  }
  const Shapes& shapes = analyses.shapes(*kernel.body, Extent::wholeTile());
  const Flow& flow = shapes.flow();
  return checkEach(flow.blocks(), [&](const BasicBlock* join) -> Breach {
    if (!shapes.divergence().isJoin(join) || !mayArriveLate(join, shapes, isCollective)) {
      return {};
    }
    if (const Instruction* early = findInRegionFrom(join, needsConvergence);
        early && mayArriveLate(join, shapes, holdsSomeBack)) {
      return {"lanes may come here while others wait at a barrier", early};
    }
    const Instruction* backEdge = findInRegionFrom(join, [&](const Instruction& each) {
      const Loop* loop = flow.loopOf(each.getParent());
      return each.isTerminator() && loop && loop->isLoopLatch(each.getParent()) && loop->contains(join) &&
             !allWaitTogetherIn(*loop, shapes);
    });
    return backEdge ? Breach{"work-items may go round a loop while others wait in it", backEdge} : Breach();
  });
}

Breach checkNoStack(const Kernel& kernel, Analyses&) {
  return forbid(*kernel.body, "a variable is on the stack",
                [](const Instruction& each) { return isa<AllocaInst>(each); });
}

/// Whether `value` is computed from an id or a poll, whatever the branches on the way.
bool hasVaryingSource(const Instruction* value) {
  SetVector<const Value*> sources;
  sources.insert(value);
  for (const Value* source : growing(sources)) {
    const auto* input = dyn_cast<llvm::Argument>(source);
    const auto* instruction = dyn_cast<Instruction>(source);
    if ((input && input->getArgNo() <= indexOf(Input::Slot)) || (instruction && isPoll(*instruction))) {
      return true;
    }
    if (instruction) {
      sources.insert_range(instruction->operand_values());
    }
  }
  return false;
}

Breach checkSplit(const Kernel& kernel, Analyses& analyses) {
  return checkEach(kernel.regions.list, [&](const Region& region) {
    const Breach breach = checkEach(region.uniforms, [&](const Instruction* value) {
      return hasVaryingSource(value) || !analyses.shapes(*kernel.body, Extent::wholeTile()).of(value).isUniform()
                 ? Breach{"a value is kept once although work-items may differ in it", value}
                 : Breach();
    });
    return breach.what ? breach : forbid(*region.function, "a region holds a barrier", isCollective);
  });
}

Breach checkBundled(const Kernel& kernel, Analyses& analyses) {
  return checkEach(seq<unsigned>(kernel.regions.list.size()), [&](unsigned index) -> Breach {
    Function& region = *kernel.regions.list[index].function;
    const Bundle bundle = Bundle::of(kernel, index);
    const unsigned fewest = std::min(bundle.lanes, bundle.remainderLanes);
    const char* obstacle = findObstacle(analyses.shapes(region, Extent::withRows(kernel)));
    if (!bundle.isScalar() && obstacle) {
      return {obstacle};
    }
    if (!bundle.isScalar() && fewest < kWarp && isWarpSynchronous(region)) {
      return {"a warp is not one vector"};
    }
    return forbid(region, "a sub-group is not within one vector", [&](const Instruction& each) {
      return fewest < kernel.signature.subGroupSize && needsConvergence(each) && kernel.hasSubGroupsInLanes();
    });
  });
}

Breach checkEmitted(const Kernel& kernel, Analyses&) {
  return forbid(*kernel.body, "a primitive is left", [](const Instruction& each) {
    const Primitive primitive = primitiveOf(&each).value_or(Primitive::Converge);
    return primitive < Primitive::Converge || primitive >= Primitive::Barrier;
  });
}

constexpr Invariant kInvariants[] = {
    {kMayFold, "code that may be folded", nullptr},
    {kSettled, "settled arithmetic", checkSettled},
    {kInlined, "a flat body", checkInlined},
    {kBound, "bound inputs", checkBound},
    {kPlaced, "local memory in its arena", checkPlaced},
    {kNormalFlow, "normal flow", checkNormalFlow},
    {kLowered, "lowered sub-groups", checkLowered},
    {kConverged, "every barrier in place", checkConverged},
    {kNoStack, "private memory in its arena", checkNoStack},
    {kSplit, "sound regions", checkSplit},
    {kBundled, "safe bundles", checkBundled},
    {kEmitted, "emitted code", checkEmitted},
};

}  // namespace

ArrayRef<Invariant> allInvariants() { return kInvariants; }

}  // namespace weft::compiler
