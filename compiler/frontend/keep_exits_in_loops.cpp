#include "compiler/frontend/keep_exits_in_loops.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Whether the result depends on which work-items take part.
bool seesWhoTakesPart(const Function& function) {
  const auto isNamed = [&](StringRef name) { return function.getName().contains(name); };
  return function.isDeclaration() &&
         any_of(ArrayRef<StringRef>{"sub_group_elect", "sub_group_non_uniform_", "sub_group_ballot",
                                    "sub_group_broadcast_first", "sub_group_clustered_"},
                isNamed);
}

/// Each block's last call of such a built-in, or of anything that calls one.
MapVector<BasicBlock*, CallInst*> findLastVotes(Module& module) {
  SetVector<Function*> voters;
  voters.insert_range(make_pointer_range(make_filter_range(module, seesWhoTakesPart)));
  MapVector<BasicBlock*, CallInst*> votes;
  for (size_t index = 0; index < voters.size(); ++index) {
    for (User* user : voters[index]->users()) {
      if (auto* call = dyn_cast<CallInst>(user)) {
        CallInst*& last = votes[call->getParent()];
        last = last == nullptr || last->comesBefore(call) ? call : last;
        voters.insert(call->getFunction());
      }
    }
  }
  return votes;
}

/// The blocks that the source has within `loop`, although they cannot get back to its header.
SmallVector<BasicBlock*> findExitPaths(const Loop& loop, const DominatorTree& dominators) {
  BasicBlock* header = loop.getHeader();
  if (!header->getParent()->hasFnAttribute(kInSourceOrder)) {
    return {};
  }
  SmallVector<BasicBlock*> paths;
  unsigned unseen = loop.getNumBlocks();
  for (auto block = header->getIterator(); unseen > 0 && block != header->getParent()->end(); ++block) {
    if (loop.contains(&*block)) {
      --unseen;
    } else if (dominators.dominates(header, &*block)) {
      paths.push_back(&*block);
    }
  }
  // Only `goto` can put a part of a loop before its header, and then the order says nothing.
  return unseen == 0 ? paths : SmallVector<BasicBlock*>();
}

/// The blocks of `loop` that would be on an exit path if some exit were known to be taken.
SmallVector<BasicBlock*> findPossibleExitPaths(const Loop& loop, const DominatorTree& dominators) {
  SmallVector<BasicBlock*> latches;
  loop.getLoopLatches(latches);
  const auto mayBeSkipped = [&](const BasicBlock* block) {
    return loop.contains(block) &&
           !all_of(latches, [&](const BasicBlock* latch) { return dominators.dominates(block, latch); });
  };
  SmallVector<BasicBlock*> exits;
  loop.getExitingBlocks(exits);
  SetVector<BasicBlock*, SmallVector<BasicBlock*>> paths;
  paths.insert_range(make_filter_range(exits, mayBeSkipped));
  for (size_t index = 0; index < paths.size(); ++index) {
    paths.insert_range(make_filter_range(predecessors(paths[index]), mayBeSkipped));
  }
  return paths.takeVector();
}

/// For each block, the headers of the loops that it needs a way back to.
using Headers = DenseMap<const BasicBlock*, SmallVector<BasicBlock*, 1>>;

Headers findHeaders(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  Headers headers;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    for (const auto find : {findExitPaths, findPossibleExitPaths}) {
      for (const BasicBlock* block : find(*loop, dominators)) {
        headers[block].push_back(loop->getHeader());
      }
    }
  }
  return headers;
}

void addWayBack(CallInst& vote, BasicBlock& header) {
  BasicBlock* block = vote.getParent();
  BasicBlock* rest = block->splitBasicBlock(vote.getNextNode());
  block->getTerminator()->eraseFromParent();
  Builder builder(block);
  builder.SetCurrentDebugLocation(vote.getDebugLoc());
  CallInst* any = builder.CreateCall(
      vote.getModule()->getOrInsertFunction("_Z13sub_group_anyi", builder.getInt32Ty(), builder.getInt32Ty()),
      builder.getInt32(1));
  any->setCallingConv(CallingConv::SPIR_FUNC);
  if (Function* callee = any->getCalledFunction()) {
    callee->setCallingConv(CallingConv::SPIR_FUNC);
  }
  any->setConvergent();
  builder.CreateCondBr(builder.CreateIsNull(any), &header, rest);
  for (PHINode& phi : header.phis()) {
    phi.addIncoming(&phi, block);
  }
}

}  // namespace

void keepExitsInLoops(Module& module) {
  DenseMap<Function*, Headers> known;
  SmallVector<std::pair<CallInst*, BasicBlock*>> waysBack;
  for (const auto& [block, vote] : findLastVotes(module)) {
    const auto [headers, isNew] = known.try_emplace(vote->getFunction());
    if (isNew) {
      headers->second = findHeaders(*vote->getFunction());
    }
    for (BasicBlock* header : headers->second.lookup(block)) {
      waysBack.emplace_back(vote, header);
    }
  }
  for (const auto& [vote, header] : waysBack) {
    addWayBack(*vote, *header);
  }
}

}  // namespace weft::compiler
