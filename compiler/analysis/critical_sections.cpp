#include "compiler/analysis/critical_sections.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/waiting.h"
#include "compiler/ir/primitives.h"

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
  const Value* written = addressWrittenBy(other);
  if (!written || mayBeAwaited(other)) {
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

/// As far as a release, or a barrier, at which no one in the group can still be spinning.
Instructions findAllAfter(const Instruction& poll) {
  Instructions found;
  found.insert(&poll);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (size_t next = 0; next < found.size(); ++next) {
    const Instruction* each = found[next];
    if (each->isTerminator()) {
      found.insert_range(map_range(successors(each), [](const BasicBlock* block) { return &block->front(); }));
    } else if (!isGroupBarrier(*each) && overlapOf(poll, *each) != Overlap::Certain) {
      found.insert(each->getNextNode());
    }
  }
  return found;
}

Instructions findSection(const Instruction& poll) {
  const Instructions after = findAllAfter(poll);
  const Overlap enough = mayWaitWithinGroup(poll) ? Overlap::Possible : Overlap::Certain;
  Instructions section;
  section.insert_range(
      make_filter_range(after, [&](const Instruction* each) { return overlapOf(poll, *each) >= enough; }));
  const auto add = [&](const Instruction* before) {
    if (after.contains(before) && !isGroupBarrier(*before)) {
      section.insert(before);
    }
  };
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (size_t next = 0; next < section.size(); ++next) {
    if (const Instruction* before = section[next]->getPrevNode()) {
      add(before);
      continue;
    }
    for (const BasicBlock* block : predecessors(section[next]->getParent())) {
      add(block->getTerminator());
    }
  }
  return section;
}

}  // namespace

CriticalSections::CriticalSections(const Flow& flow) {
  for (const Instruction* poll : findAwaitedPolls(flow)) {
    held_.insert_range(findSection(*poll));
  }
}

}  // namespace weft::compiler
