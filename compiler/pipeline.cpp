// The way from portable IR to native code, in running order.

#include "compiler/pipeline.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

#include "compiler/analysis/running_time.h"
#include "compiler/analysis/wide_vectors.h"
#include "compiler/builtins/link_builtins.h"
#include "compiler/debug/insert_checks.h"
#include "compiler/debug/prepare_for_debugger.h"
#include "compiler/entry/block_function.h"
#include "compiler/entry/item_function.h"
#include "compiler/error.h"
#include "compiler/jit/code_image.h"
#include "compiler/jit/machine.h"
#include "compiler/pack/combine_neighbours.h"
#include "compiler/pack/keep_vectors_whole.h"
#include "compiler/pack/unroll_row_walks.h"
#include "compiler/prepare/apply_facts.h"
#include "compiler/prepare/bind_inputs.h"
#include "compiler/prepare/canonicalise_nans.h"
#include "compiler/prepare/drop_idle_clamps.h"
#include "compiler/prepare/exchange_through_memory.h"
#include "compiler/prepare/expand_float_updates.h"
#include "compiler/prepare/extract_kernel.h"
#include "compiler/prepare/inline_calls.h"
#include "compiler/prepare/mark_distinct_objects.h"
#include "compiler/prepare/mend_program.h"
#include "compiler/prepare/merge_counters.h"
#include "compiler/prepare/narrow_integers.h"
#include "compiler/prepare/order_signals.h"
#include "compiler/prepare/place_local_memory.h"
#include "compiler/prepare/plan_groups.h"
#include "compiler/prepare/prove_progress.h"
#include "compiler/prepare/realign_variables.h"
#include "compiler/prepare/recover_sums.h"
#include "compiler/prepare/relax_memory.h"
#include "compiler/prepare/retarget.h"
#include "compiler/prepare/settle_arithmetic.h"
#include "compiler/prepare/unroll_loops.h"
#include "compiler/prepare/wrap_integers.h"
#include "compiler/primitives.h"
#include "compiler/regions/add_barriers.h"
#include "compiler/regions/choose_axes.h"
#include "compiler/regions/keep_sub_groups_in_lanes.h"
#include "compiler/regions/keep_warps_in_step.h"
#include "compiler/regions/normalise_flow.h"
#include "compiler/regions/place_private_memory.h"
#include "compiler/regions/plan_prefetches.h"
#include "compiler/regions/separate_bounds.h"
#include "compiler/regions/separate_chains.h"
#include "compiler/regions/share_counters.h"
#include "compiler/regions/step_together.h"
#include "compiler/simplifier.h"
#include "compiler/vectorize/expand_saturation.h"
#include "compiler/vectorize/fold_negations.h"
#include "compiler/vectorize/shield.h"
#include "compiler/vectorize/split_loads.h"
#include "compiler/vectorize/widen_masks.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Unrolling an outer loop may give the loops in it a constant length.
constexpr unsigned kUnrollingRounds = 3;

class Pipeline {
 public:
  Pipeline(Kernel& kernel, StageObserver observer)
      : kernel_(kernel), simplifier_(kernel.simplifier), observer_(std::move(observer)) {}

  void run() {
    DISubprogram* description = body().getSubprogram();
    prepare();
    if (kernel_.isFor(Variant::Purpose::Check)) {
      insertChecks(kernel_);
    }
    if (!kernel_.isFor(Variant::Purpose::Debug)) {
      simplify();
    }
    settleMemory();
    Function* entry = kernel_.isBlockForm() ? buildForBlocks() : buildItemFunction(kernel_);
    if (kernel_.isFor(Variant::Purpose::Debug)) {
      prepareForDebugger(kernel_, *entry, description);
    } else {
      StripDebugInfo(kernel_.module);
    }
    finish(*entry);
  }

  Work estimateWork() {
    prepare();
    simplifier_.promoteVariables(body());
    return countWork(body());
  }

 private:
  void prepare() {
    wrapIntegers(kernel_);
    settleArithmetic(kernel_);
    inlineCalls(kernel_);
    planGroups(kernel_);
    bindInputs(kernel_);
    applyFacts(kernel_);
    show("prepared");
  }

  void simplify() {
    const bool splitsVectors = kernel_.isVectorized() && !fillsRegistersAlone(body(), kernel_);
    if (splitsVectors) {
      simplifier_.splitVectors(body());
      narrowCounters(body());
      narrowPhis(body());
      mergeCounters(body());
    }
    simplifier_.canonicalise(body());
    proveProgress(kernel_);
    for (unsigned round = 0; round < kUnrollingRounds && unrollLoops(kernel_); ++round) {
      simplifier_.canonicalise(body());
    }
    if (splitsVectors) {
      simplifier_.splitVectors(body());
    }
    markDistinctObjects(kernel_);
    if (kernel_.hasFullEffort()) {
      proveNoOverflow(body());
      dropIdleClamps(body());
      simplifier_.optimise(body());
      recoverSums(body());
    }
    if (kernel_.hasFullEffort() && kernel_.isVectorized()) {
      narrowComparisons(body());
    }
  }

  void settleMemory() {
    placeLocalMemory(kernel_);
    realignPrivateVariables(body());
    normaliseFlow(kernel_, body());
    sinkCanonicalisations(body());
    orderSignals(kernel_);
    if (!keepWarpsInStep(kernel_)) {
      keepSubGroupsInLanes(kernel_);
    }
    exchangeThroughMemory(kernel_);
    describeRunningTime(kernel_);
    show("simplified");
  }

  Function* buildForBlocks() {
    chooseAxes(kernel_);
    stepTogether(kernel_);
    unrollRowWalks(kernel_);
    combineNeighbours(kernel_);
    keepVectorsWhole(kernel_);
    planPrefetches(kernel_);
    addBarriers(kernel_);
    placePrivateMemory(kernel_);
    separateBounds(body());
    shareCounters(kernel_);
    show("scheduled");
    const Regions regions = splitAtBarriers(kernel_);
    for (const Region& region : regions.regions) {
      separateChains(kernel_, *region.function);
    }
    show("split");
    return buildBlockFunction(kernel_, regions);
  }

  void finish(Function& entry) {
    for (Function& function : kernel_.module) {
      if (&function != &entry && !function.isDeclaration()) {
        function.setLinkage(GlobalValue::InternalLinkage);
      }
    }
    kernel_.body = &entry;
    eraseUnreachable(kernel_.module);
    show("emitted");
    for (Function& function : kernel_.module) {
      if (!function.isDeclaration()) {
        polish(function);
      }
    }
    if (kernel_.isBlockForm()) {
      simplifier_.dropUnusedArguments(kernel_.module);
    }
    verify();
    show("final");
  }

  void polish(Function& function) {
    for (CallInst* mark : callsTo(function, Primitive::Converge)) {
      mark->eraseFromParent();
    }
    if (kernel_.variant.runsGroupOnOneThread() && kernel_.may(Optimisation::LocalAtomics)) {
      lowerLocalAtomics(function);
    }
    if (!kernel_.isFor(Variant::Purpose::Debug)) {
      simplifier_.tidy(function, kernel_.hasFullEffort());
    }
    removeShields(function);
    splitLoads(function);
    allowUnalignedVectors(function);
    acquireWithTickets(function);
    expandFloatUpdates(function);
    expandCanonicalisations(function);
    expandSaturation(function, kernel_.target);
    foldNegations(function, kernel_.target);
    widenMasks(function, kernel_.target);
  }

  void verify() const {
    std::string complaints;
    raw_string_ostream stream(complaints);
    if (verifyModule(kernel_.module, &stream)) {
      throw Error(Error::Cause::Internal, "Weft made invalid code of the kernel " + kernel_.signature.name +
                                              "; please report this with its source:\n" + complaints);
    }
  }

  Function& body() const { return *kernel_.body; }

  void show(StringRef stage) const {
    if (observer_) {
      observer_(stage, kernel_);
    }
  }

  Kernel& kernel_;
  Simplifier& simplifier_;
  const StageObserver observer_;
};

/// Calls `use` with the kernel alone in a module, with its built-ins, and with the machine that it is for.
template <typename Use>
auto withKernel(const Program& program, const KernelSignature& signature, const Variant& variant, const Target& target,
                bool keepsNames, Use use) {
  LLVMContext context;
  context.setDiscardValueNames(!keepsNames);
  Machine machine(target, variant.effort);
  const std::unique_ptr<Module> module = extractKernel(program, signature.name, context);
  mendProgram(*module);
  linkBuiltins(*module);
  retarget(*module, target, machine.dataLayout());

  Simplifier simplifier(machine.generator());
  Kernel kernel{signature, variant, target, *module, simplifier, module->getFunction(signature.name)};
  return use(kernel, machine);
}

}  // namespace

std::string runPipeline(const Program& program, const KernelSignature& signature, const Variant& variant,
                        const Target& target, const StageObserver& observer, const ObjectCache& cache) {
  return withKernel(program, signature, variant, target, observer != nullptr, [&](Kernel& kernel, Machine& machine) {
    if (observer) {
      kernel.explanation.emplace();
    }
    Pipeline(kernel, observer).run();
    const auto emit = [&] { return machine.emitObject(kernel.module); };
    return CodeImage{kernel.needs, cache ? cache(machine.keyOf(kernel.module), emit) : emit()}.pack();
  });
}

Work estimateWork(const Program& program, const KernelSignature& signature, const Variant& variant,
                  const Target& target) {
  return withKernel(program, signature, variant, target, false,
                    [](Kernel& kernel, Machine&) { return Pipeline(kernel, nullptr).estimateWork(); });
}

}  // namespace weft::compiler
