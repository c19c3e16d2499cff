#include "compiler/ir/simplifier.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/IPO/DeadArgumentElimination.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>
#include <llvm/Transforms/Utils/Mem2Reg.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>
#include <llvm/Transforms/Vectorize/SLPVectorizer.h>

#include "compiler/ir/make_reducible.h"

namespace weft::compiler {

using namespace llvm;

struct Simplifier::Managers {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraphs;
  ModuleAnalysisManager modules;

  template <typename... Passes>
  void run(Function& function, Passes... passes) {
    FunctionPassManager list;
    (list.addPass(std::move(passes)), ...);
    list.run(function, functions);
    // Weft's own passes change the function behind the managers' backs.
    functions.clear();
  }
};

namespace {

SROAPass splitVariables() { return {SROAOptions::ModifyCFG}; }

SimplifyCFGPass foldBranches() { return {SimplifyCFGOptions().convertSwitchRangeToICmp(true)}; }

auto rotateLoops() { return createFunctionToLoopPassAdaptor(LoopRotatePass()); }

/// Rotating leaves phis that have one value, and look like a choice.
void foldIdlePhis(Function& function) {
  for (BasicBlock* block : ReversePostOrderTraversal(&function)) {
    for (PHINode& phi : make_early_inc_range(block->phis())) {
      if (Value* only = phi.hasConstantValue()) {
        replaceAndErase(&phi, only);
      }
    }
  }
}

auto hoistInvariants() { return createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), true); }

}  // namespace

Simplifier::Simplifier(TargetMachine& machine) : machine_(machine), managers_(std::make_unique<Managers>()) {
  managers_->functions.registerPass([] {
    AAManager aliasing;
    aliasing.registerFunctionAnalysis<ScopedNoAliasAA>();
    aliasing.registerFunctionAnalysis<BasicAA>();
    aliasing.registerFunctionAnalysis<TypeBasedAA>();
    return aliasing;
  });
  PassBuilder passes(&machine);
  passes.registerModuleAnalyses(managers_->modules);
  passes.registerFunctionAnalyses(managers_->functions);
  passes.registerLoopAnalyses(managers_->loops);
  passes.crossRegisterProxies(managers_->loops, managers_->functions, managers_->callGraphs, managers_->modules);
}

Simplifier::~Simplifier() = default;

DataLayout Simplifier::dataLayout() const { return machine_.createDataLayout(); }

void Simplifier::promoteVariables(Function& function) {
  managers_->run(function, splitVariables(), EarlyCSEPass(), foldBranches());
}

void Simplifier::promoteScalars(Function& function) { managers_->run(function, PromotePass()); }

void Simplifier::splitVectors(Function& function) { managers_->run(function, ScalarizerPass()); }

void Simplifier::foldArithmetic(Function& function) { managers_->run(function, InstCombinePass(), EarlyCSEPass()); }

void Simplifier::dropDeadAndRepeated(Function& function) { managers_->run(function, ADCEPass(), EarlyCSEPass()); }

void Simplifier::canonicalise(Function& function) {
  managers_->run(function, splitVariables(), InferAddressSpacesPass(kGeneric), EarlyCSEPass(), foldBranches(),
                 InstCombinePass(), rotateLoops(), foldBranches());
  foldIdlePhis(function);
}

void Simplifier::optimise(Function& function) {
  // Partial redundancy elimination would trade addresses with a stride for phis without one.
  const GVNOptions whollyRedundant = GVNOptions().setPRE(false).setLoadPRE(false);
  managers_->run(function, hoistInvariants(), GVNPass(whollyRedundant), DSEPass(), InstCombinePass(), ADCEPass(),
                 foldBranches());
}

void Simplifier::normaliseLoops(Function& function) {
  makeReducible(function);
  managers_->run(function, LowerSwitchPass(), LoopSimplifyPass(), LCSSAPass());
}

void Simplifier::runVectorizers(Function& function) {
  managers_->run(function, LoopVectorizePass(), InstCombinePass(), foldBranches(), SLPVectorizerPass(),
                 InstCombinePass());
}

void Simplifier::tidy(Function& function, bool isThorough) {
  managers_->run(function, PromotePass(), foldBranches(), EarlyCSEPass(), ADCEPass(), foldBranches());
  if (isThorough) {
    managers_->run(function, hoistInvariants(), EarlyCSEPass(true), foldBranches());
  }
}

void Simplifier::dropUnusedArguments(Module& module) { DeadArgumentEliminationPass().run(module, managers_->modules); }

}  // namespace weft::compiler
