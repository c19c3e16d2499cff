#include "compiler/cost/bundle_time.h"

#include <numeric>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/guesses.h"
#include "compiler/analysis/induction.h"
#include "compiler/cost/prices.h"
#include "compiler/cost/spills.h"
#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The longest chain from what one iteration of `loop` is handed to what it hands on. `latencyOf` gives nothing for an
/// instruction that is part of no chain.
double recurrenceOf(const Loop& loop, const Flow& flow,
                    function_ref<std::optional<double>(const Instruction&)> latencyOf) {
  DenseMap<const Value*, double> sinceHeader;
  for (const BasicBlock* block : flow.blocks().slice(flow.position(loop.getHeader()), loop.getNumBlocks())) {
    for (const Instruction& instruction : *block) {
      const std::optional<double> latency = latencyOf(instruction);
      if (latency && isa<PHINode>(instruction) && block == loop.getHeader()) {
        sinceHeader[&instruction] = 0;
        continue;
      }
      for (const Value* operand : instruction.operands()) {
        if (const auto found = sinceHeader.find(operand); latency && found != sinceHeader.end()) {
          const double finish = found->second + *latency;
          sinceHeader[&instruction] = std::max(sinceHeader.lookup(&instruction), finish);
        }
      }
    }
  }
  double longest = 0;
  for (const PHINode& phi : loop.getHeader()->phis()) {
    longest = std::max(longest, sinceHeader.lookup(phi.getIncomingValueForBlock(loop.getLoopLatch())));
  }
  return longest;
}

double scalarRecurrenceOf(const Loop& loop, const Flow& flow) {
  return recurrenceOf(loop, flow, [&](const Instruction& each) {
    // What follows only from the count can run ahead.
    const bool counts =
        isa<PHINode>(each) && each.getParent() == loop.getHeader() && Induction::of(cast<PHINode>(each), loop);
    return counts ? std::nullopt : std::optional(scalarLatencyOf(each));
  });
}

class Estimator {
 public:
  Estimator(const Shapes& shapes, const Bundle& bundle, const Target& target)
      : shapes_(shapes), flow_(shapes.flow()), bundle_(bundle), target_(target) {}

  double cycles() {
    // The blocks of one loop, or of none, run as one stretch of code.
    MapVector<const Loop*, Stretch> stretches;
    for (const BasicBlock* block : flow_.blocks()) {
      if (!isUnlikely(block)) {
        add(*block, stretches[flow_.loopOf(block)]);
      }
    }
    double total = tuning::kStartCycles;
    for (const auto& [loop, stretch] : stretches) {
      const double overlapped = stretch.longestChain * std::min(1.0, stretch.operations / tuning::kLookAhead);
      const double spills =
          countSpills(stretch.code, loop != nullptr, target_.vectorRegisters - tuning::kScratchRegisters,
                      [&](const Value* value) { return registersOf(value); });
      const double cycles = std::max(
          {(stretch.operations + spills) / tuning::kOperationsPerCycle, overlapped, loop ? recurrence(*loop) : 0});
      total += cycles * (loop ? frequencyOf(loop->getHeader(), flow_) : 1);
    }
    return total;
  }

  double size() const {
    return sum_of(map_range(instructions(flow_.root().block->getParent()),
                            [&](const Instruction& each) { return costOf(each).operations * copiesOf(each); }),
                  0.0);
  }

 private:
  struct Stretch {
    SmallVector<const Instruction*> code;
    double operations = 0;
    double longestChain = 0;
  };

  Cost costOf(const Instruction& instruction) const {
    Cost cost = compiler::costOf(instruction, shapes_, bundle_.lanes, target_);
    if (runsDownRows(instruction, shapes_)) {
      // It is transposed when every lane is active, as it mostly is behind a bounds check.
      const double transposed = cost.operations / bundle_.rows + Log2_32(bundle_.rows);
      const bool isPartial = shapes_.divergence().isPartial(instruction.getParent());
      cost.operations = isPartial ? std::midpoint(cost.operations, transposed) : transposed;
    }
    return cost;
  }

  unsigned copiesOf(const Instruction& instruction) const {
    const bool rowsDiffer =
        instruction.getType()->isVoidTy()
            ? any_of(instruction.operands(), [&](Value* each) { return !shapes_.of(each).rows.isUniform(); })
            : !shapes_.of(&instruction).rows.isUniform();
    return (rowsDiffer ? bundle_.rows : 1) * (staysScalar(instruction, shapes_) ? 1 : bundle_.columns);
  }

  unsigned registersOf(const Value* value) const {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || value->getType()->isVoidTy() || staysScalar(*instruction, shapes_) ||
        (target_.hasMaskRegisters && value->getType()->isIntOrIntVectorTy(1))) {
      return 0;
    }
    // What is to be transposed is loaded piece by piece.
    const bool isInTransit =
        isa<InsertElementInst>(value) ||
        (isa<LoadInst>(value) && all_of(value->users(), IsaPred<ExtractElementInst>) && value->getType()->isVectorTy());
    return isInTransit ? 0 : registersFor(value->getType(), bundle_.lanes, target_) * copiesOf(*instruction);
  }

  /// The extra time of an access whose lanes evict each other's lines before the loop around it comes back to them.
  double conflictFactor(const Instruction& instruction) const {
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    const int64_t stride = pointer ? shapes_.of(pointer).lanes.amount.value_or(0) : 0;
    if (stride == 0 || stride % tuning::kConflictingStride != 0 || bundle_.span() <= tuning::kCacheWays) {
      return 1;
    }
    return tuning::kConflictCost * (bundle_.span() > 2 * tuning::kCacheWays ? tuning::kOuterConflictCost : 1);
  }

  double wasteOf(const BasicBlock& block) const {
    const double doublings =
        Log2_32(bundle_.span()) + Log2_32(bundle_.rows) * (flow_.loopOf(&block) ? tuning::kRowShare : 1);
    // A bundle of one row would jump over it whenever that row does.
    const double forIdleRows = partsRows(block.getSinglePredecessor()) ? 1 / tuning::kShareTakingPart : 1;
    return shapes_.divergence().isPartial(&block) ? (1 + tuning::kWastePerDoubling * doublings) * forIdleRows : 1;
  }

  /// Whether the lanes of each row agree at the branch that ends `block`, but the rows do not.
  bool partsRows(const BasicBlock* block) const {
    return block && shapes_.divergence().branches(block) &&
           shapes_.of(block->getTerminator()->getOperand(0)).lanes.isUniform();
  }

  void add(const BasicBlock& block, Stretch& stretch) {
    const Divergence& divergence = shapes_.divergence();
    const double waste = wasteOf(block);
    const unsigned vectors = bundle_.columns * bundle_.rows;
    for (const Instruction& instruction : block) {
      stretch.code.push_back(&instruction);
      const Cost cost = costOf(instruction);
      stretch.operations += cost.operations * copiesOf(instruction) * conflictFactor(instruction) * waste;
      stretch.operations += cost.sharedOperations;
      double ready = 0;
      for (const Value* operand : instruction.operands()) {
        const auto* source = dyn_cast<Instruction>(operand);
        if (source && flow_.loopOf(source->getParent()) == flow_.loopOf(&block)) {
          ready = std::max(ready, finish_.lookup(source));
        }
      }
      finish_[&instruction] = ready + (staysScalar(instruction, shapes_) ? 0 : cost.latency);
      stretch.longestChain = std::max(stretch.longestChain, finish_[&instruction]);
      if (isa<PHINode>(instruction) && divergence.isJoin(&block)) {
        stretch.operations += copiesOf(instruction);
      }
    }
    if (divergence.branches(&block)) {
      stretch.operations += 3 + 2 * (shapes_.rowsDiverge() ? vectors : bundle_.columns);
      stretch.operations += partsRows(&block) ? tuning::kMaskFromScalar * bundle_.rows : 0;
    }
  }

  double recurrence(const Loop& loop) const {
    return recurrenceOf(loop, flow_, [&](const Instruction& each) {
      return staysScalar(each, shapes_) ? std::nullopt : std::optional(costOf(each).latency);
    });
  }

  const Shapes& shapes_;
  const Flow& flow_;
  const Bundle& bundle_;
  const Target& target_;
  DenseMap<const Instruction*, double> finish_;
};

}  // namespace

double estimateScalarCycles(const Shapes& shapes) {
  const Flow& flow = shapes.flow();
  const auto share = [&](const BasicBlock* block) {
    return shapes.divergence().isPartial(block) ? tuning::kShareTakingPart : 1;
  };
  MapVector<const Loop*, double> cyclesIn;
  for (const BasicBlock* block : make_filter_range(flow.blocks(), std::not_fn(isUnlikely))) {
    const double operations = sum_of(map_range(*block, scalarOperationsOf), 0.0);
    const double branching = shapes.divergence().branches(block) ? tuning::kDivergentBranchCycles : 0;
    cyclesIn[flow.loopOf(block)] += (operations / tuning::kScalarOperationsPerCycle + branching) * share(block);
  }
  double total = 0;
  for (const auto& [loop, cycles] : cyclesIn) {
    // The next work-item could fill the wait, but for the mispredicted end of a loop whose length differs.
    const bool waits = loop && loop->isInnermost() && shapes.divergence().isDivergent(loop);
    const double chain = waits ? scalarRecurrenceOf(*loop, flow) * share(loop->getHeader()) : 0;
    total += std::max(cycles, chain) * (loop ? frequencyOf(loop->getHeader(), flow) : 1);
  }
  return total;
}

double estimateSize(const Shapes& shapes, const Bundle& bundle, const Target& target) {
  return Estimator(shapes, bundle, target).size();
}

double estimateCycles(const Shapes& shapes, const Bundle& bundle, const Target& target) {
  return Estimator(shapes, bundle, target).cycles();
}

}  // namespace weft::compiler
