#include "compiler/schedule/distribute_sums.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/linear_address.h"
#include "compiler/cost/prices.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/normalise_flow.h"
#include "compiler/ir/simplifier.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Gives each chain, in order, the number of a batch that fits the registers.
class Batches {
 public:
  Batches(const Target& target, unsigned size) : target_(target), size_(size) {}

  unsigned add(Type* type) {
    // A whole OpenCL vector is run for two work-items at least.
    const unsigned registers = type->isVectorTy() ? registersFor(type, 2, target_) : 1;
    const unsigned batch = registers_ / size_;
    registers_ += registers;
    return batch;
  }

  bool areNeeded() const { return 2 * registers_ > 3 * size_; }

 private:
  const Target& target_;
  unsigned size_;
  unsigned registers_ = 0;
};

using BatchOf = DenseMap<const Value*, unsigned>;

// --- Loops

/// The batch of each instruction that depends on a running value, if `body` is a whole loop that can be distributed.
BatchOf planLoop(const BasicBlock& body, const Shapes& shapes, Batches batches) {
  const Loop* loop = shapes.flow().loopOf(&body);
  if (!loop || loop->getNumBlocks() != 1 || shapes.divergence().isDivergent(loop) ||
      any_of(body, [](const Instruction& each) { return each.mayHaveSideEffects(); })) {
    return BatchOf();
  }
  const auto phis =
      filter_to_vector(make_pointer_range(body.phis()), [&](const PHINode* phi) { return !staysScalar(*phi, shapes); });
  IntEqClasses chains(phis.size());
  BatchOf chainOf;
  for (const auto& [number, phi] : enumerate(phis)) {
    chainOf[phi] = number;
  }
  auto linkToOperands = [&](const Instruction& instruction) {
    for (const Value* operand : instruction.operands()) {
      if (const auto found = chainOf.find(operand); found != chainOf.end()) {
        const unsigned chain = found->second;
        chains.join(chainOf.try_emplace(&instruction, chain).first->second, chain);
      }
    }
  };
  for_each(make_range(body.getFirstNonPHIIt(), body.end()), linkToOperands);
  for_each(body.phis(), linkToOperands);
  if (chainOf.contains(body.getTerminator()) ||
      any_of(body.phis(), [&](const PHINode& phi) { return chainOf.contains(&phi) && !is_contained(phis, &phi); })) {
    return BatchOf();
  }

  DenseMap<unsigned, unsigned> batchOfChain;
  for (const Instruction& instruction : make_range(body.getFirstNonPHIIt(), body.end())) {
    const auto found = chainOf.find(&instruction);
    if (found != chainOf.end() && !batchOfChain.contains(chains.findLeader(found->second))) {
      batchOfChain[chains.findLeader(found->second)] = batches.add(instruction.getType());
    }
  }
  BatchOf batchOf;
  for (const auto& [value, chain] : chainOf) {
    batchOf[value] = batchOfChain.lookup(chains.findLeader(chain));
  }
  return batches.areNeeded() ? batchOf : BatchOf();
}

bool repeatsLittle(const BasicBlock& body, const BatchOf& batchOf, const Shapes& shapes, const Target& target) {
  double own = 0;
  double repeated = 0;
  for (const Instruction& instruction : body) {
    const double operations = costOf(instruction, shapes, shapes.extent().span, target).operations;
    // Each batch makes only the plain loads that it needs.
    const bool isFree = staysScalar(instruction, shapes) || (isa<LoadInst>(instruction) && operations <= 2);
    own += batchOf.contains(&instruction) ? operations : 0;
    repeated += batchOf.contains(&instruction) || isFree ? 0 : operations;
  }
  return repeated <= tuning::kMostRepeatedShare * own;
}

/// Puts a copy of the loop before it for each batch but the last. What a copy does for other batches is then dead.
void splitLoop(BasicBlock& body, const BatchOf& batchOf) {
  BasicBlock* preheader = *find_if(predecessors(&body), [&](const BasicBlock* each) { return each != &body; });
  const unsigned last = *max_element(make_second_range(batchOf));
  for (unsigned batch = 0; batch < last; ++batch) {
    ValueToValueMapTy clones;
    BasicBlock* copy = CloneBasicBlock(&body, clones, "", body.getParent());
    BasicBlock* next = BasicBlock::Create(body.getContext(), "batch", body.getParent());
    Builder(next).CreateBr(&body);
    clones[&body] = copy;
    for (BasicBlock* exit : make_filter_range(successors(&body), [&](BasicBlock* each) { return each != &body; })) {
      clones[exit] = next;
    }
    remapInstructionsInBlocks({copy}, clones);
    preheader->getTerminator()->replaceSuccessorWith(&body, copy);
    body.replacePhiUsesWith(preheader, next);
    preheader = next;
    for (Instruction& instruction : body) {
      if (batchOf.lookup_or(&instruction, last) == batch) {
        instruction.replaceUsesOutsideBlock(clones[&instruction], &body);
      }
    }
  }
}

// --- Straight-line code

bool isEnd(const Instruction& instruction) {
  return isa<StoreInst>(instruction) || any_of(instruction.users(), [&](const User* user) {
           return isa<PHINode>(user) || cast<Instruction>(user)->getParent() != instruction.getParent();
         });
}

/// The operations in a row that lead to `value` and nothing else.
unsigned lengthOfChain(const Value* value, const BasicBlock& block, const Shapes& shapes, unsigned enough) {
  const auto* link = dyn_cast<Instruction>(value);
  if (enough == 0 || !link || link->getParent() != &block || !isPure(*link) || staysScalar(*link, shapes) ||
      isa<LoadInst, PHINode, InsertElementInst, ExtractElementInst, ShuffleVectorInst>(link)) {
    return 0;
  }
  unsigned longest = 0;
  for (const Value* operand : link->operands()) {
    longest = std::max(longest, operand->hasOneUse() ? lengthOfChain(operand, block, shapes, enough - 1) : 0);
  }
  return longest + 1;
}

bool canPass(LoadInst& load, Instruction& other) {
  if (!mayConflict(load, other)) {
    return true;
  }
  const std::optional<LinearAccess> read = LinearAccess::of(load);
  const std::optional<LinearAccess> written = LinearAccess::of(other);
  return read && written && read->isBeside(*written) && !read->overlaps(*written);
}

/// The first end of each batch of chains, if `block` has too many for one.
SmallVector<Instruction*> findBatchStarts(BasicBlock& block, const Shapes& shapes, Batches batches) {
  SmallVector<Instruction*> starts;
  for (Instruction& end : block) {
    const Value* result = isa<StoreInst>(end) ? end.getOperand(0) : &end;
    if (isEnd(end) && lengthOfChain(result, block, shapes, tuning::kShortestChain) == tuning::kShortestChain &&
        batches.add(result->getType()) >= starts.size()) {
      starts.push_back(&end);
    }
  }
  return batches.areNeeded() && block.size() <= tuning::kLargestReorderedBlock ? starts : SmallVector<Instruction*>();
}

/// Moves each operation down to the first batch that needs it.
void reorder(BasicBlock& block, const SmallVector<Instruction*>& starts) {
  const auto writers =
      filter_to_vector(make_pointer_range(block), [](Instruction* each) { return each->mayWriteToMemory(); });
  // A batch's operations gather before its first end. The last is moved first, so they keep their order.
  SmallVector<Instruction*> fronts = starts;
  for (Instruction* instruction : to_vector(make_pointer_range(reverse(block)))) {
    auto* load = dyn_cast<LoadInst>(instruction);
    if (isEnd(*instruction) || isa<PHINode>(instruction) || !(load ? load->isSimple() : isPure(*instruction))) {
      continue;
    }
    auto mayGoBefore = [&](Instruction* front) {
      return instruction->comesBefore(front) &&
             none_of(instruction->users(),
                     [&](const User* user) { return cast<Instruction>(user)->comesBefore(front); }) &&
             (!load || all_of(writers, [&](Instruction* writer) {
               return writer->comesBefore(load) || !writer->comesBefore(front) || canPass(*load, *writer);
             }));
    };
    if (const auto front = find_if(reverse(fronts), mayGoBefore); front != fronts.rend()) {
      instruction->moveBefore((*front)->getIterator());
      *front = instruction;
    }
  }
}

// --- Regions

unsigned findBestBatch(const Kernel& kernel, Analyses& analyses, Function& region) {
  if (!kernel.hasFullEffort() && region.getInstructionCount() < tuning::kLargeRegion) {
    return 0;
  }
  const Shapes& shapes = analyses.shapes(region, Extent::oneVector(kernel, region));
  // Two vectors share what is the same in both, so half of the room is left for a second.
  const uint64_t items = kernel.largestTileSize(kernel.axes().lanes) * kernel.largestTileSize(kernel.axes().rows);
  const unsigned size = kernel.target.vectorRegisters / (items > shapes.extent().span ? 4 : 2);
  bool gains = false;
  for (BasicBlock* block : shapes.flow().blocks()) {
    const BatchOf batchOf = planLoop(*block, shapes, {kernel.target, size});
    if (!batchOf.empty() && !repeatsLittle(*block, batchOf, shapes, kernel.target)) {
      return 0;
    }
    gains = gains || !batchOf.empty() || !findBatchStarts(*block, shapes, {kernel.target, size}).empty();
  }
  return gains ? size : 0;
}

void distribute(Kernel& kernel, Function& region, const Shapes& shapes, const Batches& batches) {
  SmallVector<std::pair<BasicBlock*, BatchOf>> loops;
  for (BasicBlock* block : shapes.flow().blocks()) {
    if (BatchOf batchOf = planLoop(*block, shapes, batches); !batchOf.empty()) {
      loops.emplace_back(block, std::move(batchOf));
    } else if (const SmallVector<Instruction*> starts = findBatchStarts(*block, shapes, batches); !starts.empty()) {
      reorder(*block, starts);
    }
  }
  for (const auto& [body, batchOf] : loops) {
    splitLoop(*body, batchOf);
  }
  if (!loops.empty()) {
    kernel.simplifier.dropDeadAndRepeated(region);
    normaliseFlow(kernel, region);
  }
}

}  // namespace

Changed chooseBatches(Kernel& kernel, Analyses& analyses) {
  for (const auto& [index, region] : enumerate(kernel.regions.list)) {
    const std::optional<unsigned> given = lookUp(kernel.given().regions, index + 1, &RegionSchedule::batch);
    kernel.schedule.regions[index + 1].batch = given ? *given : findBestBatch(kernel, analyses, *region.function);
  }
  return Changed::Nothing;
}

Changed distributeSums(Kernel& kernel, Analyses& analyses) {
  Changed changed = Changed::Nothing;
  for (const auto& [index, region] : enumerate(kernel.regions.list)) {
    if (const unsigned size = lookUp(kernel.schedule.regions, index + 1, &RegionSchedule::batch).value_or(0)) {
      distribute(kernel, *region.function,
                 analyses.shapes(*region.function, Extent::oneVector(kernel, *region.function)), {kernel.target, size});
      changed = Changed::ControlFlow;
    }
  }
  return changed;
}

}  // namespace weft::compiler
