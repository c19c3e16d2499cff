#include "compiler/lower/inline_calls.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/cost/tuning.h"
#include "compiler/error.h"
#include "compiler/ir/canonicalise_nans.h"
#include "compiler/ir/denormals.h"
#include "compiler/ir/make_reducible.h"
#include "compiler/ir/pin_loop_exits.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/simplifier.h"
#include "compiler/ir/subroutines.h"
#include "compiler/lower/extract_kernel.h"
#include "compiler/lower/keep_warps_in_step.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr uint64_t kMaxInstructions = 4'000'000;

class Inliner {
 public:
  explicit Inliner(Kernel& kernel) : kernel_(kernel) {}

  /// Refuses calls that multiply beyond all bounds before any time is spent on them.
  uint64_t countCalls(Function& function) {
    if (const auto known = calls_.find(&function); known != calls_.end()) {
      return known->second;
    }
    uint64_t count = 0;
    for (CallInst* call : collect<CallInst>(function)) {
      if (Function* callee = call->getCalledFunction(); callee && !callee->isDeclaration()) {
        const uint64_t within = countCalls(*callee);
        requireWithinLimit(count += 1 + (isSubroutine(*callee) ? 0 : within));
      }
    }
    return calls_[&function] = count;
  }

  /// Returns the size of `function` once it is flat.
  uint64_t flatten(Function& function) {
    if (const auto known = sizes_.find(&function); known != sizes_.end()) {
      return known->second;
    }
    const bool isCold = isColdPath(function);
    uint64_t size = function.getInstructionCount();
    // Last first: inlining splits the block, and moves all that follows the call.
    for (SmallVector<CallBase*> calls = collect<CallBase>(function); !calls.empty();) {
      CallBase* call = calls.pop_back_val();
      Function* callee = call->getCalledFunction();
      if (!callee || callee->isDeclaration()) {
        continue;
      }
      const bool stays = (isSubroutine(*callee) && !isCold) || isColdPath(*callee);
      // What is called once is taken as it is, or a chain of calls would be simplified again at every link.
      const bool isTakenWhole = !stays && callee->hasOneUse() && !sizes_.contains(callee);
      const uint64_t calleeSize = isTakenWhole ? callee->getInstructionCount() : flatten(*callee);
      if (!stays) {
        requireWithinLimit(size += calleeSize);
        append_range(calls, inlineCall(*call));
      }
      if (isTakenWhole) {
        callee->deleteBody();
      }
    }
    pinLoopExits(function);
    if (kernel_.isTileForm()) {
      pinWarpAccesses(function);
    }
    // Before anything is folded, so that all variants agree on what an iteration is.
    makeReducible(function);
    if (kernel_.isFor(Variant::Purpose::Check)) {
      kernel_.simplifier.promoteScalars(function);
    } else if (kernel_.isFor(Variant::Purpose::Run) && !collect<AllocaInst>(function).empty()) {
      kernel_.simplifier.promoteVariables(function);
    }
    return sizes_[&function] = function.getInstructionCount();
  }

 private:
  void requireWithinLimit(uint64_t size) const {
    if (size > kMaxInstructions) {
      throw Error(Error::Cause::Resources, "the kernel " + kernel_.signature.name + " has more than " +
                                               std::to_string(kMaxInstructions) +
                                               " operations once the calls that cannot stay are inlined");
    }
  }

  Kernel& kernel_;
  DenseMap<Function*, uint64_t> calls_;
  DenseMap<Function*, uint64_t> sizes_;
};

}  // namespace

bool isColdPath(const Function& function) {
  return function.hasFnAttribute(Attribute::Cold) && function.hasFnAttribute(Attribute::NoInline) &&
         none_of(instructions(function), [](const Instruction& each) { return primitiveOf(&each).has_value(); });
}

SmallVector<CallBase*, 8> inlineCall(CallBase& call) {
  InlineFunctionInfo info;
  if (const InlineResult result = InlineFunction(call, info, false, nullptr, false); !result.isSuccess()) {
    throw Error(Error::Cause::Internal, std::string("a call cannot be inlined: ") + result.getFailureReason());
  }
  return info.InlinedCallSites;
}

void inlineCalls(Kernel& kernel) {
  // LLVM folds `ldexp` as if denormals were kept.
  const bool scales = kernel.target.hasScaling && !flushesDenormals(kernel.module);
  for (Function& function : kernel.module) {
    for (const auto& [question, answer] :
         {std::pair(Primitive::HasFma, kernel.target.hasFma), {Primitive::HasScaling, scales}}) {
      for (CallInst* call : callsTo(function, question)) {
        replaceAndErase(call, ConstantInt::get(call->getType(), answer));
      }
    }
  }
  Inliner inliner(kernel);
  inliner.countCalls(*kernel.body);
  inliner.flatten(*kernel.body);
  eraseUnreachable(kernel.module);
  for (Function* function : kernel.functions()) {
    sinkCanonicalisations(*function);
  }
  kernel.isSmall = kernel.size() <= tuning::kSmallKernel;
}

}  // namespace weft::compiler
