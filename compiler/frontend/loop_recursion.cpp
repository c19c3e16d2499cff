#include "compiler/frontend/loop_recursion.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Scalar/TailRecursionElimination.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Of the other functions of a cycle. It ends the attempt where those have a cycle of their own.
constexpr unsigned kMostCopies = 64;

void eliminateTailCalls(Function& function) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return AAManager(); });
  PassBuilder().registerFunctionAnalyses(analyses);
  FunctionPassManager passes;
  passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  passes.addPass(SimplifyCFGPass());
  passes.addPass(TailCallElimPass());
  passes.run(function, analyses);
}

/// Works on a copy, so that a refusal can still name the functions as they were written.
bool tryToLoop(Function* head, ArrayRef<Function*> cycle) {
  ValueToValueMapTy clones;
  Function* copy = CloneFunction(head, clones);
  const auto callsIntoCycle = [&] {
    return filter_to_vector(collect<CallInst>(*copy),
                            [&](const CallInst* each) { return is_contained(cycle, each->getCalledFunction()); });
  };
  unsigned copies = 0;
  for (auto calls = callsIntoCycle(); !calls.empty() && copies <= kMostCopies; calls = callsIntoCycle()) {
    for (CallInst* call : calls) {
      if (call->getCalledFunction() == head) {
        call->setCalledFunction(copy);
      } else if (InlineFunctionInfo info; ++copies <= kMostCopies) {
        InlineFunction(*call, info, false, nullptr, false);
      }
    }
  }
  eliminateTailCalls(*copy);
  // One that can never return is a mistake, and better refused than run.
  const bool isLoop = copy->use_empty() && callsIntoCycle().empty() && !collect<ReturnInst>(*copy).empty();
  if (isLoop) {
    copy->takeName(head);
    copy->setComdat(head->getComdat());
    head->replaceAllUsesWith(copy);
  }
  Function* unwanted = isLoop ? head : copy;
  unwanted->deleteBody();
  unwanted->eraseFromParent();
  return isLoop;
}

}  // namespace

void loopRecursion(Module& module) {
  std::vector<SmallVector<Function*>> cycles;
  {
    llvm::CallGraph calls(module);
    for (auto component = scc_begin(&calls); !component.isAtEnd(); ++component) {
      if (component.hasCycle()) {
        cycles.push_back(map_to_vector(*component, [](const CallGraphNode* each) { return each->getFunction(); }));
      }
    }
  }
  for (const SmallVector<Function*>& cycle : cycles) {
    if (cycle.size() <= kMostCopies) {
      std::ignore = any_of(cycle, [&](Function* head) { return tryToLoop(head, cycle); });
    }
  }
}

}  // namespace weft::compiler
