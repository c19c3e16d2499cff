#include "compiler/analysis/critical_sections.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/waiting.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/subroutines.h"

namespace weft::compiler {

using namespace llvm;

namespace {

using Instructions = SetVector<const Instruction*>;

enum class Overlap { None, Possible, Certain };

/// A base and a constant offset, through the phi by which an address leaves a loop.
std::pair<const Value*, int64_t> placeOf(const Value* pointer, const DataLayout& layout) {
  int64_t offset = 0;
  const Value* base = GetPointerBaseWithConstantOffset(pointer, offset, layout);
  if (const auto* phi = dyn_cast<PHINode>(base); phi && phi->getNumIncomingValues() == 1) {
    const auto [inner, innerOffset] = placeOf(phi->getIncomingValue(0), layout);
    return {inner, offset + innerOffset};
  }
  return {base, offset};
}

/// A lock is taken to be released through the argument or variable that it was taken through, and by a plain store
/// only at the very address.
Overlap overlapOf(const Instruction& poll, const Instruction& other) {
  if (callsSubroutine(other)) {
    return Overlap::Possible;
  }
  const Value* written = addressWrittenBy(other);
  if (!written || &other == &poll) {
    return Overlap::None;
  }
  const Value* polled = addressReadBy(poll);
  if (!polled) {
    return addressSpaceOf(written) == kPrivate ? Overlap::None : Overlap::Possible;
  }
  const auto [base, offset] = placeOf(polled, poll.getDataLayout());
  if (const auto [otherBase, otherOffset] = placeOf(written, poll.getDataLayout()); base == otherBase) {
    return offset == otherOffset ? Overlap::Certain : isa<MemTransferInst>(poll) ? Overlap::Possible : Overlap::None;
  }
  const std::array objects = {getUnderlyingObject(polled, 0), getUnderlyingObject(written, 0)};
  const bool areApart =
      objects[0] != objects[1] && all_of(objects, IsaPred<llvm::Argument, GlobalVariable, AllocaInst>);
  return areApart || !(other.isAtomic() || other.isVolatile()) ? Overlap::None : Overlap::Possible;
}

/// One that only reads global memory mostly waits for another group, which then publishes at another place.
bool mayWaitWithinGroup(const Instruction& poll) {
  const auto* update = dyn_cast<AtomicRMWInst>(&poll);
  const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&poll);
  return isa<FenceInst>(poll) || (exchange && exchange->getCompareOperand() != exchange->getNewValOperand()) ||
         addressSpaceOf(addressReadBy(poll)) == kLocal ||
         (update && !PatternMatch::match(update->getValOperand(), PatternMatch::m_Zero()));
}

/// What a work-item may run after `take` until its next barrier, at which no one in the group can still be spinning.
struct Aftermath {
  Instructions code;
  Instructions releases;
};

/// Any write to the lock may be its release, until the lock is taken again.
Aftermath findAftermath(const Instruction& take, const Instructions& takes) {
  const Overlap enough = mayWaitWithinGroup(take) ? Overlap::Possible : Overlap::Certain;
  Aftermath aftermath;
  SetVector<std::pair<const Instruction*, unsigned>> reached;
  reached.insert({&take, 0});
  for (const auto [each, isWritten] : growing(reached)) {
    if (isGroupBarrier(*each) || (isWritten != 0 && takes.contains(each))) {
      continue;
    }
    aftermath.code.insert(each);
    const Overlap overlap = overlapOf(take, *each);
    if (overlap == Overlap::Certain || (overlap >= enough && isWritten == 0 && !takes.contains(each))) {
      aftermath.releases.insert(each);
    }
    if (!each->isTerminator()) {
      reached.insert({each->getNextNode(), isWritten != 0 || overlap == Overlap::Certain});
      continue;
    }
    for (const BasicBlock* block : successors(each)) {
      reached.insert({&block->front(), isWritten});
    }
  }
  return aftermath;
}

Instructions findSection(const Instruction& take, const Instructions& takes) {
  Aftermath aftermath = findAftermath(take, takes);
  Instructions section = std::move(aftermath.releases);
  const auto add = [&](const Instruction* before) {
    if (before != &take && aftermath.code.contains(before)) {
      section.insert(before);
    }
  };
  for (const Instruction* each : growing(section)) {
    if (const Instruction* before = each->getPrevNode()) {
      add(before);
      continue;
    }
    for (const BasicBlock* block : predecessors(each->getParent())) {
      add(block->getTerminator());
    }
  }
  return section;
}

}  // namespace

CriticalSections::CriticalSections(const Flow& flow) {
  const SmallVector<Instruction*> polls = findAwaitedPolls(flow);
  Instructions takes(from_range, polls);
  // A first try may stand before the loop.
  for (const Instruction& update : instructions(*flow.root().block->getParent())) {
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(update) && !update.use_empty() &&
        any_of(polls, [&](const Instruction* poll) { return overlapOf(*poll, update) == Overlap::Certain; })) {
      takes.insert(&update);
    }
  }
  for (const Instruction* take : takes) {
    held_.insert_range(findSection(*take, takes));
  }
}

}  // namespace weft::compiler
