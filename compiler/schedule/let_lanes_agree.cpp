#include "compiler/schedule/let_lanes_agree.h"

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/induction.h"
#include "compiler/analysis/linear_address.h"
#include "compiler/analysis/waiting.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

struct Traversal {
  Instruction* node = nullptr;  ///< An index or a pointer, known in the loop's header before anything is done.
  PHINode* depth = nullptr;     ///< Of the stack, if there is one.
  bool stackGrowsUp = true;
  SmallVector<Instruction*> accesses;  ///< To the stack, and to all that is found through the node.
  uint64_t nodeBytes = 0;
};

bool isToPrivateArray(const Instruction& access) {
  return isa_and_nonnull<AllocaInst>(objectOf(getLoadStorePointerOperand(&access)));
}

void findStack(const Loop& loop, Traversal& traversal) {
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& each : *block) {
      const std::optional<LinearAccess> access = LinearAccess::of(each);
      if (!access || !isToPrivateArray(each)) {
        continue;
      }
      for (PHINode& phi : loop.getHeader()->phis()) {
        if (access->address.terms.contains(&phi) && !Induction::of(phi, loop)) {
          traversal.depth = &phi;
          traversal.stackGrowsUp = access->address.terms.at(&phi) > 0;
          traversal.accesses.push_back(&each);
        }
      }
    }
  }
}

/// The loads of shared memory whose addresses follow from `node` within one iteration.
SmallVector<Instruction*> findReadsThrough(Instruction* node, const Loop& loop, const Shapes& shapes) {
  SetVector<Instruction*> derived;
  derived.insert(node);
  SmallVector<Instruction*> reads;
  for (Instruction* value : growing(derived)) {
    for (Instruction* user : map_range(value->users(), CastTo<Instruction>)) {
      const bool isNextIteration = isa<PHINode>(user) && user->getParent() == loop.getHeader();
      if (loop.contains(user) && !isNextIteration && !user->getType()->isFloatingPointTy() && !isa<CmpInst>(user)) {
        derived.insert(user);
      }
      if (loop.contains(user) && isa<LoadInst>(user) && cast<LoadInst>(user)->isSimple() &&
          !user->getType()->isAggregateType() && addressSpaceOf(value) != kPrivate &&
          patternOf(*user, shapes) == Pattern::Scattered) {
        reads.push_back(user);
      }
    }
  }
  return reads;
}

std::optional<Traversal> findTraversal(const Loop& loop, const Shapes& shapes) {
  const bool mayWait = shapes.divergence().isDivergent(&loop) && none_of(loop.blocks(), [](const BasicBlock* block) {
                         return any_of(*block, [](const Instruction& each) {
                           return (primitiveOf(&each) && !isWordOperation(&each)) || isPoll(each);
                         });
                       });
  if (!mayWait) {
    return std::nullopt;
  }
  Traversal traversal;
  findStack(loop, traversal);
  for (Instruction& node : *loop.getHeader()) {
    if (node.mayHaveSideEffects()) {
      break;
    }
    const auto* phi = dyn_cast<PHINode>(&node);
    const bool isCandidate =
        phi ? phi != traversal.depth && !Induction::of(*phi, loop) : is_contained(traversal.accesses, &node);
    if (!isCandidate || !node.getType()->isIntOrPtrTy()) {
      continue;
    }
    if (const SmallVector<Instruction*> reads = findReadsThrough(&node, loop, shapes); !reads.empty()) {
      traversal.node = &node;
      // The lanes are not yet chosen when the node is popped.
      erase(traversal.accesses, &node);
      append_range(traversal.accesses, reads);
      for (const Instruction* read : reads) {
        traversal.nodeBytes += read->getDataLayout().getTypeStoreSize(read->getType());
      }
      return traversal;
    }
  }
  return std::nullopt;
}

void addGate(const Loop& loop, const Traversal& traversal, unsigned share) {
  BasicBlock* header = loop.getHeader();
  BasicBlock* latch = SplitBlockPredecessors(header, {loop.getLoopLatch()}, ".again");
  BasicBlock* worked = latch->getSinglePredecessor() == header ? nullptr : latch->getSinglePredecessor();
  BasicBlock* rest = header->splitBasicBlock(*traversal.node->getInsertionPointAfterDef(), "agreed");
  header->getTerminator()->eraseFromParent();

  Builder builder(header);
  const auto asWord = [&](Value* value) {
    return builder.CreateFreeze(value->getType()->isPointerTy()
                                    ? builder.CreatePtrToInt(value, builder.getInt32Ty())
                                    : builder.CreateZExtOrTrunc(value, builder.getInt32Ty()));
  };
  Value* urgency = traversal.depth ? asWord(traversal.depth) : builder.getInt32(0);
  urgency = traversal.stackGrowsUp ? builder.CreateSub(builder.getInt32(INT32_MAX), urgency) : urgency;
  builder.CreateCondBr(insertLanesAgree(builder, asWord(traversal.node), urgency, share), rest, latch);

  builder.SetInsertPoint(latch, latch->begin());
  for (PHINode& phi : header->phis()) {
    PHINode* next = builder.CreatePHI(phi.getType(), 2);
    next->addIncoming(phi.getIncomingValueForBlock(latch), worked ? worked : rest);
    next->addIncoming(&phi, header);
    phi.setIncomingValueForBlock(latch, next);
  }
  for (Instruction* access : traversal.accesses) {
    tag(*access, kAgreed);
  }
}

}  // namespace

Changed chooseAgreement(Kernel& kernel, Analyses& analyses) {
  SmallVector<const Loop*> chosen;
  for (const Loop* loop : innermostFirst(analyses.flow(*kernel.body).loops())) {
    const std::optional<Traversal> traversal =
        findTraversal(*loop, analyses.shapes(*kernel.body, Extent::oneVector(kernel)));
    if (!traversal || any_of(chosen, [&](const Loop* inner) { return loop->contains(inner); })) {
      continue;
    }
    // Without a stack it is mostly a list or a search, in which lanes never meet again.
    const bool gains = traversal->depth && traversal->nodeBytes >= tuning::kSmallestNode;
    kernel.decide(*loop, &LoopSchedule::agreement, gains ? tuning::kAgreeingShare : 0);
    if (kernel.decided(*loop, &LoopSchedule::agreement) > 0) {
      chosen.push_back(loop);
    }
  }
  return Changed::Nothing;
}

Changed letLanesAgree(Kernel& kernel, Analyses& analyses) {
  SmallVector<std::pair<const Loop*, Traversal>, 1> chosen;
  for (const Loop* loop : analyses.flow(*kernel.body).loops().getLoopsInPreorder()) {
    if (kernel.decided(*loop, &LoopSchedule::agreement) > 0) {
      chosen.emplace_back(loop, *findTraversal(*loop, analyses.shapes(*kernel.body, Extent::oneVector(kernel))));
    }
  }
  for (const auto& [loop, traversal] : chosen) {
    addGate(*loop, traversal, *kernel.decided(*loop, &LoopSchedule::agreement));
  }
  return chosen.empty() ? Changed::Nothing : Changed::ControlFlow;
}

}  // namespace weft::compiler
