// The way from portable IR to an entry point, in running order.
// docs/internals/architecture.md follows a kernel along it.

#include "compiler/builtins/link_builtins.h"
#include "compiler/debug/choose_checked_form.h"
#include "compiler/debug/insert_checks.h"
#include "compiler/debug/keep_lines.h"
#include "compiler/debug/mark_builtins.h"
#include "compiler/debug/prepare_for_debugger.h"
#include "compiler/driver/pass.h"
#include "compiler/entry/describe_needs.h"
#include "compiler/entry/flush_denormals.h"
#include "compiler/entry/item_function.h"
#include "compiler/entry/tile_function.h"
#include "compiler/entry/vectorize_within.h"
#include "compiler/ir/canonicalise_nans.h"
#include "compiler/ir/denormals.h"
#include "compiler/ir/normalise_flow.h"
#include "compiler/ir/retarget.h"
#include "compiler/ir/simplifier.h"
#include "compiler/lower/apply_facts.h"
#include "compiler/lower/bind_inputs.h"
#include "compiler/lower/bind_subroutines.h"
#include "compiler/lower/choose_subroutines.h"
#include "compiler/lower/exchange_through_memory.h"
#include "compiler/lower/expand_float_updates.h"
#include "compiler/lower/extract_kernel.h"
#include "compiler/lower/guard_statics.h"
#include "compiler/lower/inline_calls.h"
#include "compiler/lower/keep_sub_groups_in_lanes.h"
#include "compiler/lower/keep_sub_groups_in_step.h"
#include "compiler/lower/keep_warps_in_step.h"
#include "compiler/lower/let_sub_groups_wait.h"
#include "compiler/lower/narrow_vector_accesses.h"
#include "compiler/lower/order_signals.h"
#include "compiler/lower/place_local_memory.h"
#include "compiler/lower/prove_progress.h"
#include "compiler/lower/realign_variables.h"
#include "compiler/lower/settle_arithmetic.h"
#include "compiler/lower/settle_volatile.h"
#include "compiler/lower/wrap_integers.h"
#include "compiler/peephole/expand_half_signs.h"
#include "compiler/peephole/expand_saturation.h"
#include "compiler/peephole/expand_word_operations.h"
#include "compiler/peephole/fold_negations.h"
#include "compiler/peephole/relax_memory.h"
#include "compiler/peephole/split_loads.h"
#include "compiler/peephole/turn_long_sums.h"
#include "compiler/peephole/widen_masks.h"
#include "compiler/regions/add_barriers.h"
#include "compiler/regions/place_private_memory.h"
#include "compiler/regions/share_inductions.h"
#include "compiler/regions/split_at_barriers.h"
#include "compiler/schedule/choose_axes.h"
#include "compiler/schedule/choose_bundles.h"
#include "compiler/schedule/choose_layout.h"
#include "compiler/schedule/coalesce_accesses.h"
#include "compiler/schedule/distribute_sums.h"
#include "compiler/schedule/flatten_loops.h"
#include "compiler/schedule/form_dot_products.h"
#include "compiler/schedule/forward_stores.h"
#include "compiler/schedule/keep_reads.h"
#include "compiler/schedule/keep_vectors_whole.h"
#include "compiler/schedule/let_lanes_agree.h"
#include "compiler/schedule/mark_lookups.h"
#include "compiler/schedule/narrow_arithmetic.h"
#include "compiler/schedule/plan_prefetches.h"
#include "compiler/schedule/privatise_totals.h"
#include "compiler/schedule/read_records.h"
#include "compiler/schedule/read_words.h"
#include "compiler/schedule/separate_tails.h"
#include "compiler/schedule/shape_arguments.h"
#include "compiler/schedule/strip_mine.h"
#include "compiler/schedule/unroll_row_walks.h"
#include "compiler/simplify/drop_idle_clamps.h"
#include "compiler/simplify/embed_contents.h"
#include "compiler/simplify/even_out_trips.h"
#include "compiler/simplify/hoist_branches.h"
#include "compiler/simplify/mark_distinct_objects.h"
#include "compiler/simplify/merge_inductions.h"
#include "compiler/simplify/narrow_integers.h"
#include "compiler/simplify/prove_no_overflow.h"
#include "compiler/simplify/recover_sums.h"
#include "compiler/simplify/rejoin_divisions.h"
#include "compiler/simplify/separate_bounds.h"
#include "compiler/simplify/share_divisions.h"
#include "compiler/simplify/unroll_loops.h"
#include "compiler/vectorize/freeze.h"

namespace weft::compiler {

using namespace llvm;

namespace {

// --- When a pass runs

bool always(const Kernel&) { return true; }
bool checked(const Kernel& kernel) { return kernel.isFor(Variant::Purpose::Check); }
bool debugged(const Kernel& kernel) { return kernel.isFor(Variant::Purpose::Debug); }
bool optimised(const Kernel& kernel) { return !debugged(kernel); }
bool forRunning(const Kernel& kernel) { return kernel.isFor(Variant::Purpose::Run); }
bool thorough(const Kernel& kernel) { return optimised(kernel) && kernel.isThorough(); }
bool items(const Kernel& kernel) { return !kernel.isTileForm(); }
bool tiled(const Kernel& kernel) { return kernel.isTileForm(); }
bool runTiled(const Kernel& kernel) { return tiled(kernel) && forRunning(kernel); }
bool checkTiled(const Kernel& kernel) { return tiled(kernel) && checked(kernel); }
bool fullyTiled(const Kernel& kernel) { return runTiled(kernel) && thorough(kernel); }
bool vectorized(const Kernel& kernel) { return kernel.isVectorized(); }
bool tuned(const Kernel& kernel) { return vectorized(kernel) && thorough(kernel); }
bool fullyTuned(const Kernel& kernel) { return tuned(kernel) && kernel.hasFullEffort(); }
bool profiled(const Kernel& kernel) { return runTiled(kernel) && kernel.description != nullptr; }
bool flushing(const Kernel& kernel) { return flushesDenormals(kernel.module); }
bool exact(const Kernel& kernel) { return !flushing(kernel); }
bool scalarized(const Kernel& kernel) { return kernel.schedule.scalarizes.value_or(false); }
bool onOneThread(const Kernel& kernel) { return kernel.variant.runsGroupOnOneThread(); }
bool withSubGroups(const Kernel& kernel) { return kernel.knowsSubGroups; }
bool callsMayStay(const Kernel& kernel) { return forRunning(kernel) && !withSubGroups(kernel); }  // For lock step.
bool inLockStep(const Kernel& kernel) { return withSubGroups(kernel) && !checked(kernel); }
bool weaklyOrdered(const Kernel& kernel) { return kernel.target.hasWeakMemoryOrder; }
bool withMaskRegisters(const Kernel& kernel) { return kernel.target.hasMaskRegisters; }
bool withoutMaskRegisters(const Kernel& kernel) { return !kernel.target.hasMaskRegisters; }
bool withoutSaturation(const Kernel& kernel) { return !kernel.target.conversionsSaturate; }

// --- A pass that asks for no analysis takes only what it works on, and is taken to change all that it may.

constexpr Changed kNothing = Changed::Nothing;
constexpr Changed kFlow = Changed::ControlFlow;

template <auto Run>
void apply(Kernel& kernel, Function& function) {
  if constexpr (std::is_member_function_pointer_v<decltype(Run)>) {
    (kernel.simplifier.*Run)(function);
  } else if constexpr (std::is_invocable_v<decltype(Run), Function&>) {
    Run(function);
  } else {
    Run(kernel, function);
  }
}

template <auto Run, Changed Most = Changed::Instructions>
Changed onKernel(Kernel& kernel, Analyses&) {
  Run(kernel);
  return Most;
}

template <auto Run>
Changed onModule(Kernel& kernel, Analyses&) {
  Run(kernel.module);
  return Changed::ControlFlow;
}

/// The body and the subroutines.
template <auto Run, Changed Most = Changed::Instructions>
Changed onCode(Kernel& kernel, Analyses&) {
  for (Function* function : kernel.functions()) {
    apply<Run>(kernel, *function);
  }
  return Most;
}

template <auto Run, Changed Most = Changed::Instructions>
Changed onEach(Kernel& kernel, Analyses&) {
  for (Function& function : kernel.module.getFunctionDefs()) {
    apply<Run>(kernel, function);
  }
  return Most;
}

void adoptTarget(Kernel& kernel) { retarget(kernel.module, kernel.target, kernel.simplifier.dataLayout()); }
void tidy(Kernel& kernel, Function& function) { kernel.simplifier.tidy(function, kernel.isThorough()); }
void dropUnusedArguments(Kernel& kernel) { kernel.simplifier.dropUnusedArguments(kernel.module); }

constexpr Pass::Need kRequired = Pass::Required;
constexpr Pass::Need kOptional = Pass::Optional;
constexpr Properties kShaped = kBound | kNormalFlow;  // What `Shapes` needs.
constexpr Properties kOfBody =
    kInlined | kBound | kPlaced | kShaped | kLowered | kConverged | kNoStack | kSplit | kBundled;

// clang-format off

// Each row: the name, the code, when it runs, whether a result depends on it, and what it needs, gives and ends.

constexpr Pass kPrepare[] = {
    // What the program means is settled first, since even inlining folds. This is done here and not at the build, so
    // that stored binaries have it too, and before built-ins are linked, which are written to these rules already.
    {"guard-statics",        onModule<guardStatics>,                always, kRequired},
    {"limit-alignment",      onEach<limitParameterAlignment>,       always, kRequired},
    {"narrow-accesses",      onEach<narrowVectorAccesses, kFlow>,   always, kRequired},
    {"canonicalise-nans",    onEach<canonicaliseNans>,              always, kRequired},
    {"settle-volatile",      onModule<settleVolatile>,              always, kRequired},
    {"mark-builtins",        onModule<markBuiltins>,                checked, kRequired},
    {"link-builtins",        onModule<linkBuiltins>,                always, kRequired},
    {"notice-sub-groups",    onKernel<noticeSubGroups, kNothing>,   always, kRequired},
    {"retarget",             onKernel<adoptTarget>,                 always, kRequired},
    {"wrap-integers",        onEach<wrapIntegers>,                  always, kRequired},
    {"settle-arithmetic",    onKernel<settleArithmetic>,            always, kRequired, 0, kSettled},
    {"subroutines",          onKernel<chooseSubroutines, kNothing>, callsMayStay, kOptional},
    {"inline",               onKernel<inlineCalls, kFlow>,          always, kRequired, kSettled | kMayFold, kInlined},
    // These two look at the queries that the kernel makes, which must not depend on the facts, and binding answers them.
    {"lay-out-local-memory", onKernel<layOutLocalMemory, kNothing>, always, kRequired, kInlined},
    {"merge-groups",         onKernel<chooseMerging, kNothing>,     runTiled, kOptional, kInlined},
    {"bind-inputs",          onKernel<bindInputs, kFlow>,           always, kRequired, kInlined, kBound},
    {"apply-sizes",          onKernel<applySizes>,                  always, kRequired, kBound},
    {"constants",            onKernel<applyArguments>,              always, kOptional, kBound},
    {"contents",             onKernel<embedContents>,               exact,  kOptional, kBound},
    {"share-arguments",      onKernel<shareArguments>,              always, kOptional, kBound},
};

constexpr Pass kSimplify[] = {
    // An optimiser drops what is plainly out of bounds, so the checks come before it.
    {"insert-checks",        onKernel<insertChecks, kFlow>,            checked,    kRequired, kBound},
    {"forget-variables",     onEach<forgetVariables, kNothing>,        optimised,  kRequired},
    // The checks are to report the races that this settles.
    {"sub-groups-in-step",   onKernel<keepSubGroupsInStep, kFlow>,     inLockStep, kRequired, kBound},
    // What another optimiser has done to a SPIR-V module is undone before folding builds on it.
    {"scalarize",            onKernel<chooseScalarizing, kNothing>,    vectorized, kOptional, kBound},
    {"split-vectors",        onCode<&Simplifier::splitVectors>,        scalarized, kRequired},
    {"narrow-inductions",    onCode<narrowInductions>,                 scalarized, kOptional},
    {"narrow-phis",          onCode<narrowPhis>,                       scalarized, kOptional},
    {"merge-inductions",     onCode<mergeInductions>,                  scalarized, kOptional},
    {"canonicalise",         onCode<&Simplifier::canonicalise, kFlow>, optimised,  kRequired, kMayFold},
    // It matches folded code, and says which loops must not be unrolled.
    {"prove-progress",       onKernel<proveProgress, kFlow>,           optimised,  kRequired, kBound},
    {"even-trips",           onCode<evenOutTrips>,                     thorough,   kOptional},
    {"unroll",               onKernel<unrollLoops, kFlow>,             optimised,  kOptional, kMayFold},
    // Arrays that have become values may be vectors.
    {"split-vectors",        onCode<&Simplifier::splitVectors>,        scalarized, kRequired},
    {"rejoin-divisions",     onCode<rejoinDivisions>,                  tuned,      kOptional},
    // These three tell LLVM what it cannot see, so they come just before it moves code.
    {"aliasing",             onKernel<markDistinctObjects>,            optimised,  kOptional, kBound},
    {"no-overflow",          onCode<proveNoOverflow>,                  thorough,   kOptional},
    {"idle-clamps",          onCode<dropIdleClamps>,                   thorough,   kOptional},
    {"hoist",                onCode<&Simplifier::optimise, kFlow>,     thorough,   kOptional, kMayFold},
    {"hoist-branches",       onKernel<hoistBranches, kFlow>,           thorough,   kOptional, kMayFold},
    {"share-arguments",      onKernel<shareArguments>,                 optimised,  kOptional, kBound},
    // These three mend what folding has done or would undo, so they come after the last of it.
    {"share-divisions",      onCode<shareDivisions>,                   vectorized, kOptional},
    {"recover-sums",         onCode<recoverSums>,                      thorough,   kOptional},
    {"narrow-comparisons",   onCode<narrowComparisons>,                tuned,      kOptional},
    // Until here each variable was an object of its own.
    {"place-local-memory",   onKernel<placeLocalMemory>,               always,     kRequired, kBound, kPlaced},
    {"realign-variables",    onCode<realignPrivateVariables>,          always,     kRequired},
    {"normalise-flow",       onCode<normaliseFlow, kFlow>,             always,     kRequired, 0, kNormalFlow},
    {"sink-nans",            onCode<sinkCanonicalisations>,            always,     kRequired, kInlined},
    {"order-signals",        onKernel<orderSignals>,                   weaklyOrdered, kRequired},
    {"let-sub-groups-wait",  letSubGroupsWait,                         withSubGroups, kRequired, kShaped},
    {"keep-warps-in-step",   keepWarpsInStep,                          runTiled,   kRequired, kShaped},
    {"sub-group-lanes",      chooseSubGroupLanes,                      vectorized, kOptional, kShaped},
    {"sub-groups-to-lanes",  keepSubGroupsInLanes,                     vectorized, kRequired},
    {"sub-groups-to-memory", onKernel<exchangeThroughMemory>,          always,     kRequired, kBound, kLowered},
};

constexpr Pass kSchedule[] = {
    {"number-loops",         onKernel<numberLoops, kNothing>,        tiled,      kRequired, kNormalFlow},
    {"forward-stores",       forwardStores,                          fullyTiled, kOptional, kShaped},
    // All that follows asks what is adjacent across lanes.
    {"lane-axis",            chooseAxes,                             vectorized, kOptional, kShaped | kLowered},
    {"flatten",              chooseFlattening,                       tuned,      kOptional, kShaped | kLowered},
    {"flatten-loops",        flattenLoops,                           tuned,      kRequired, kNormalFlow},
    {"lock-step",            chooseStrips,                           tuned,      kOptional, kShaped | kLowered},
    {"strip-mine",           stripMine,                              tuned,      kRequired, kNormalFlow},
    {"kept-reads",           chooseKeptReads,                        tuned,      kOptional, kShaped},
    {"keep-reads",           keepReads,                              tuned,      kRequired, kShaped},
    // Unrolling gives accesses neighbours, and coalescing gives SLP graphs their seeds.
    {"row-walks",            chooseUnrolling,                        tuned,      kOptional, kShaped},
    {"unroll-partly",        unrollPartly,                           tuned,      kRequired, kNormalFlow},
    {"dot-products",         formDotProducts,                        tuned,      kOptional, kShaped | kMayFold},
    {"records",              readRecords,                            fullyTuned, kOptional, kShaped},
    {"neighbours",           coalesceAccesses,                       tuned,      kOptional, kShaped},
    {"word-reads",           chooseWordReads,                        tuned,      kOptional, kShaped},
    {"read-words",           readWords,                              tuned,      kRequired, kShaped},
    {"whole-vectors",        keepVectorsWhole,                       tuned,      kOptional, kShaped | kMayFold},
    // These two put branches into loops, which the passes above would find in their way.
    {"agree",                chooseAgreement,                        tuned,      kOptional, kShaped | kLowered},
    {"let-lanes-agree",      letLanesAgree,                          tuned,      kRequired, kShaped},
    {"own-totals",           privatiseTotals,                        runTiled,   kOptional, kShaped},
    // It marks accesses, so they must be final, and it must not mistake the barriers below for passes over a tile.
    {"prefetch",             choosePrefetches,                       tuned,      kOptional, kShaped},
    {"mark-prefetches",      markPrefetches,                         tuned,      kRequired, kShaped},
    {"add-barriers",         addBarriers,                            tiled,      kRequired, kShaped | kLowered, kConverged},
    {"checked-form",         chooseCheckedForm,                      checkTiled, kRequired, kShaped | kConverged},
    {"loop-tails",           chooseTails,                            fullyTiled, kOptional, kShaped},
    {"separate-tails",       separateTails,                          fullyTiled, kRequired, kNormalFlow},
    // How long a variable must last depends on every barrier.
    {"interleave",           onKernel<chooseInterleaving, kNothing>, vectorized, kOptional},
    {"place-private-memory", placePrivateMemory,                     tiled,      kRequired, kShaped | kConverged | kMayFold, kNoStack},
    // Folding would undo these three.
    {"narrow-arithmetic",    narrowArithmetic,                       tuned,      kOptional, kShaped},
    {"separate-bounds",      onCode<separateBounds>,                 tiled,      kOptional},
    {"share-inductions",     shareInductions,                        tiled,      kOptional, kShaped},
};

constexpr Pass kSplitting[] = {
    {"split-at-barriers", splitAtBarriers,                        tiled,      kRequired, kShaped | kConverged | kNoStack, kSplit},
    {"turn-regions",      turnRegions,                            tuned,      kOptional, kSplit},
    // A bundle is priced by the registers that it needs, so the sums are in their batches first.
    {"chains",            chooseBatches,                          vectorized, kOptional, kSplit},
    {"distribute-sums",   distributeSums,                         vectorized, kRequired, kSplit},
    // These two look at addresses, which nothing folds from here on.
    {"tables",            markTables,                             tuned,      kOptional, kSplit},
    {"windows",           markWindows,                            tuned,      kOptional, kSplit},
    {"choose-bundles",    chooseBundles,                          tiled,      kRequired, kSplit, kBundled},
    {"argument-shapes",   shapeArguments,                         vectorized, kOptional, kBundled},
    {"skip-blocks",       onKernel<chooseSkipping, kNothing>,     vectorized, kOptional, kBundled},
    {"all-lanes",         onKernel<chooseUnmaskedCopies, kNothing>, fullyTuned, kOptional, kBundled},
};

constexpr Pass kEmit[] = {
    {"note-remarks",         noteRemarks,                           profiled, kRequired, kBundled},
    {"describe-needs",       describeNeeds,                         always,   kRequired, kNormalFlow | kLowered},
    {"emit-item",            onKernel<buildItemFunction, kFlow>,    items,    kRequired, kBound | kLowered | kPlaced, kEmitted, kOfBody},
    {"emit-tile",            buildTileFunction,                     tiled,    kRequired, kBundled | kPlaced, kEmitted, kOfBody},
    // While a scalar region is still a function of its own, without the loops over work-items around it.
    {"within-item",          onKernel<vectorizeWithin, kFlow>,      fullyTuned, kOptional, kEmitted | kMayFold},
    {"inline-regions",       onKernel<inlineRegions, kFlow>,        tiled,    kRequired, kEmitted},
    {"prepare-for-debugger", onKernel<prepareForDebugger, kFlow>,   debugged, kRequired, kEmitted},
    {"keep-entry",           onKernel<keepOnlyEntry, kFlow>,        always,   kRequired, kEmitted},
    {"flush-denormals",      onKernel<flushDenormals, kFlow>,       flushing, kRequired, kEmitted},
    {"flatten-lines",        onKernel<flattenLines>,                optimised, kRequired, kEmitted},
};

constexpr Pass kFinish[] = {
    // The vectorizer has seen which updates were atomic. From here LLVM may keep them in registers.
    {"local-atomics",     onEach<lowerLocalAtomics>,         onOneThread,          kOptional, kEmitted},
    {"tidy",              onEach<tidy, kFlow>,               optimised,            kRequired, kMayFold},
    // What follows spells out for the code generator what folding would undo.
    {"remove-freezes",    onEach<removeFreezes>,             always,               kRequired, 0, 0, kMayFold},
    {"split-loads",       onEach<splitLoads>,                always,               kOptional},
    {"allow-unaligned",   onEach<allowUnalignedVectors>,     always,               kRequired},
    {"acquire-tickets",   onEach<acquireWithTickets>,        always,               kRequired},
    {"expand-updates",    onEach<expandFloatUpdates, kFlow>, always,               kRequired},
    {"expand-nans",       onEach<expandCanonicalisations>,   always,               kRequired},
    {"expand-half-signs", onEach<expandHalfSigns>,           always,               kRequired},
    {"expand-words",      onEach<expandWordOperations>,      tuned,                kRequired},
    {"expand-saturation", onEach<expandSaturation>,          withoutSaturation,    kOptional},
    {"fold-negations",    onEach<foldNegations>,             withMaskRegisters,    kOptional},
    {"turn-long-sums",    onEach<turnLongSums>,              always,               kRequired},
    // The passes above make masks.
    {"widen-masks",       onEach<widenMasks, kFlow>,         withoutMaskRegisters, kOptional},
    {"drop-arguments",    onKernel<dropUnusedArguments, kFlow>, optimised,         kOptional},
};

// clang-format on

constexpr Stage kStages[] = {{"prepared", kPrepare}, {"simplified", kSimplify}, {"scheduled", kSchedule},
                             {"split", kSplitting},  {"emitted", kEmit},        {"final", kFinish}};

}  // namespace

ArrayRef<Stage> allStages() { return kStages; }

const Pass* findPass(StringRef name) {
  for (const Stage& stage : kStages) {
    if (const Pass* pass = find_if(stage.passes, [&](const Pass& each) { return each.name == name; });
        pass != stage.passes.end()) {
      return pass;
    }
  }
  return nullptr;
}

std::vector<std::string> optimisationNames() {
  std::vector<std::string> names(kBundleOptimisations.begin(), kBundleOptimisations.end());
  for (const Stage& stage : kStages) {
    for (const Pass& pass : make_filter_range(stage.passes, [](const Pass& each) { return each.need == kOptional; })) {
      names.push_back(pass.name.str());
    }
  }
  sort(names);
  names.erase(unique(names), names.end());
  return names;
}

}  // namespace weft::compiler
