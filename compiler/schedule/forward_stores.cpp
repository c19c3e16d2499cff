#include "compiler/schedule/forward_stores.h"

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/induction.h"
#include "compiler/analysis/linear_address.h"
#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// How far an address moves in each iteration, if that is a constant.
std::optional<int64_t> stepOf(const LinearAddress& address, const Loop& loop) {
  uint64_t bytes = 0;
  for (const auto& [term, scale] : address.terms) {
    if (loop.isLoopInvariant(term)) {
      continue;
    }
    const auto* phi = dyn_cast<PHINode>(term);
    const std::optional<Induction> induction =
        phi && phi->getParent() == loop.getHeader() ? Induction::of(*phi, loop) : std::nullopt;
    const std::optional<int64_t> step = induction ? induction->constantStep() : std::nullopt;
    // One that is narrower than its object's addresses would jump where it wraps.
    if (!step || (!induction->isPointer() &&
                  phi->getType()->getIntegerBitWidth() + countr_zero<uint64_t>(scale) < address.bits)) {
      return std::nullopt;
    }
    bytes += static_cast<uint64_t>(*step) * scale;
  }
  return SignExtend64(bytes, address.bits);
}

bool mayChange(const Instruction& writer, const LoadInst& load) {
  const Value* written = isa<StoreInst>(writer) ? objectOf(getLoadStorePointerOperand(&writer)) : nullptr;
  const Value* read = objectOf(load.getPointerOperand());
  const bool areApart = written && read && written != read && (isa<AllocaInst>(written) || isa<AllocaInst>(read));
  return !areApart && mayConflict(writer, load);
}

/// The store whose value `load` finds one iteration later, or null.
StoreInst* findFeeder(LoadInst& load, const Loop& loop, ArrayRef<Instruction*> writers, const Flow& flow) {
  const auto rivals = filter_to_vector(writers, [&](const Instruction* each) { return mayChange(*each, load); });
  auto* store = rivals.size() == 1 ? dyn_cast<StoreInst>(rivals.front()) : nullptr;
  if (!store || getLoadStoreType(store) != load.getType() ||
      !flow.facts().dominators.dominates(store->getParent(), loop.getLoopLatch())) {
    return nullptr;
  }
  const std::optional<LinearAccess> read = LinearAccess::of(load);
  const std::optional<LinearAccess> written = LinearAccess::of(*store);
  return read && written && read->isBeside(*written) && !read->overlaps(*written) &&
                 stepOf(read->address, loop) == written->begin() - read->begin()
             ? store
             : nullptr;
}

/// What `value`, which is arithmetic on induction variables, is in the first iteration.
Value* emitFirst(Builder& builder, Value* value, const Loop& loop, DenseMap<Value*, Value*>& known) {
  if (loop.isLoopInvariant(value)) {
    return value;
  }
  if (const auto* phi = dyn_cast<PHINode>(value)) {
    return phi->getIncomingValueForBlock(loop.getLoopPreheader());
  }
  if (!known.contains(value)) {
    Instruction* first = cast<Instruction>(value)->clone();
    for (Use& operand : first->operands()) {
      operand.set(emitFirst(builder, operand, loop, known));
    }
    known[value] = builder.Insert(first);
  }
  return known.at(value);
}

}  // namespace

Changed forwardStores(Kernel& kernel, Analyses& analyses) {
  const Flow& flow = analyses.flow(*kernel.body);
  Changed changed = Changed::Nothing;
  for (const Loop* loop : flow.loops().getLoopsInPreorder()) {
    if (!loop->isInnermost()) {
      continue;
    }
    SmallVector<Instruction*> writers;
    for (BasicBlock* block : loop->blocks()) {
      append_range(writers, make_pointer_range(make_filter_range(
                                *block, [](const Instruction& each) { return each.mayWriteToMemory(); })));
    }
    if (writers.size() > tuning::kLongestRun) {
      continue;
    }
    // The header's loads are sure to be made in the first iteration.
    for (Instruction& load : make_early_inc_range(make_filter_range(*loop->getHeader(), IsaPred<LoadInst>))) {
      if (StoreInst* store = findFeeder(cast<LoadInst>(load), *loop, writers, flow)) {
        Builder builder(loop->getLoopPreheader()->getTerminator());
        DenseMap<Value*, Value*> known;
        Value* first = emitFirst(builder, &load, *loop, known);
        PHINode* last = Builder(loop->getHeader(), loop->getHeader()->begin()).CreatePHI(load.getType(), 2, "stored");
        last->addIncoming(first, loop->getLoopPreheader());
        last->addIncoming(store->getValueOperand(), loop->getLoopLatch());
        replaceAndErase(&load, last);
        changed = Changed::Instructions;
      }
    }
  }
  return changed;
}

}  // namespace weft::compiler
