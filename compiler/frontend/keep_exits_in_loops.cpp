#include "compiler/frontend/keep_exits_in_loops.h"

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

/// The calls of such built-ins, and of all that calls them.
SmallVector<CallInst*> findVotes(Module& module) {
  SetVector<Function*> voters;
  voters.insert_range(make_pointer_range(make_filter_range(module, seesWhoTakesPart)));
  SmallVector<CallInst*> votes;
  for (size_t index = 0; index < voters.size(); ++index) {
    for (User* user : voters[index]->users()) {
      if (auto* call = dyn_cast<CallInst>(user)) {
        votes.push_back(call);
        voters.insert(call->getFunction());
      }
    }
  }
  return votes;
}

/// For each block, the header of the innermost loop that the source has around it, if it cannot get back there.
DenseMap<const BasicBlock*, BasicBlock*> findExitPaths(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  DenseMap<const BasicBlock*, BasicBlock*> headers;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    BasicBlock* header = loop->getHeader();
    unsigned unseen = loop->getNumBlocks();
    for (auto block = header->getIterator(); unseen > 0 && block != function.end(); ++block) {
      if (loop->contains(&*block)) {
        --unseen;
      } else if (dominators.dominates(header, &*block)) {
        headers[&*block] = header;
      }
    }
    // Only `goto` can put a part of a loop before its header, and then the order says nothing.
    if (unseen > 0) {
      return DenseMap<const BasicBlock*, BasicBlock*>();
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
  any->getCalledFunction()->setCallingConv(CallingConv::SPIR_FUNC);
  any->setConvergent();
  builder.CreateCondBr(builder.CreateIsNull(any), &header, rest);
  for (PHINode& phi : header.phis()) {
    phi.addIncoming(&phi, block);
  }
}

}  // namespace

void keepExitsInLoops(Module& module) {
  DenseMap<Function*, DenseMap<const BasicBlock*, BasicBlock*>> exitPaths;
  SmallVector<std::pair<CallInst*, BasicBlock*>> waysBack;
  for (CallInst* vote : findVotes(module)) {
    const auto [paths, isNew] = exitPaths.try_emplace(vote->getFunction());
    if (isNew) {
      paths->second = findExitPaths(*vote->getFunction());
    }
    if (BasicBlock* header = paths->second.lookup(vote->getParent())) {
      waysBack.emplace_back(vote, header);
    }
  }
  for (const auto& [vote, header] : waysBack) {
    addWayBack(*vote, *header);
  }
}

}  // namespace weft::compiler
