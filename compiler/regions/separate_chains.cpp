#include "compiler/regions/separate_chains.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/costs.h"
#include "compiler/analysis/linear_address.h"
#include "compiler/regions/normalise_flow.h"
#include "compiler/simplifier.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// A shorter chain gains too little from staying in a register.
constexpr unsigned kShortestChain = 3;

/// Gives each chain, in order, the number of a batch that fits the registers.
class Batches {
 public:
  explicit Batches(const Kernel& kernel) : target_(kernel.target) {
    // Two vectors share what is the same in both, so half of the room is left for a second.
    const uint64_t items = kernel.largestBlockSize(kernel.axes.lanes) * kernel.largestBlockSize(kernel.axes.rows);
    size_ = target_.vectorRegisters / (items > Extent::oneVector(kernel).span ? 4 : 2);
  }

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

/// The batch of each instruction that depends on a running value, or nothing if `loop` is better left whole.
BatchOf planLoop(const Loop& loop, const Shapes& shapes, const Kernel& kernel) {
  const BasicBlock& body = *loop.getHeader();
  if (loop.getNumBlocks() != 1 || shapes.divergence().isDivergent(&loop) ||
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

  Batches batches(kernel);
  DenseMap<unsigned, unsigned> batchOfChain;
  BatchOf batchOf;
  double ownOperations = 0;
  double sharedOperations = 0;
  for (const Instruction& instruction : body) {
    const auto found = chainOf.find(&instruction);
    const double operations = costOf(instruction, shapes, shapes.extent().span, kernel.target).operations;
    if (found == chainOf.end()) {
      // Each batch makes only the plain loads that it needs.
      sharedOperations +=
          staysScalar(instruction, shapes) || (isa<LoadInst>(instruction) && operations <= 2) ? 0 : operations;
      continue;
    }
    ownOperations += operations;
    if (!isa<PHINode>(instruction) && !batchOfChain.contains(chains.findLeader(found->second))) {
      batchOfChain[chains.findLeader(found->second)] = batches.add(instruction.getType());
    }
  }
  for (const auto& [value, chain] : chainOf) {
    batchOf[value] = batchOfChain.lookup(chains.findLeader(chain));
  }
  return batches.areNeeded() && 4 * sharedOperations <= ownOperations ? batchOf : BatchOf();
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

/// Moves each operation down to the first batch that needs it.
void reorder(BasicBlock& block, const Shapes& shapes, const Kernel& kernel) {
  Batches batches(kernel);
  SmallVector<Instruction*> starts;
  for (Instruction& end : block) {
    const Value* result = isa<StoreInst>(end) ? end.getOperand(0) : &end;
    if (isEnd(end) && lengthOfChain(result, block, shapes, kShortestChain) == kShortestChain &&
        batches.add(result->getType()) >= starts.size()) {
      starts.push_back(&end);
    }
  }
  if (!batches.areNeeded()) {
    return;
  }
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

}  // namespace

void separateChains(const Kernel& kernel, Function& region) {
  // Moving an operation renumbers its block, so the time is quadratic.
  constexpr size_t kLargestBlock = 4000;
  // From this size on, the spills that it saves pay for it even in the time to compile.
  constexpr size_t kLargeRegion = 256;
  if (!kernel.isVectorized() || !kernel.may(Optimisation::Chains) ||
      (!kernel.hasFullEffort() && region.getInstructionCount() < kLargeRegion)) {
    return;
  }
  SmallVector<std::pair<BasicBlock*, BatchOf>> loops;
  {
    const Flow flow(region);
    const Shapes shapes(flow, Extent::oneVector(kernel));
    for (BasicBlock* block : flow.blocks()) {
      BatchOf batchOf = flow.loops().isLoopHeader(block) ? planLoop(*flow.loopOf(block), shapes, kernel) : BatchOf();
      if (!batchOf.empty()) {
        loops.emplace_back(block, std::move(batchOf));
      } else if (block->size() <= kLargestBlock) {
        reorder(*block, shapes, kernel);
      }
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

}  // namespace weft::compiler
