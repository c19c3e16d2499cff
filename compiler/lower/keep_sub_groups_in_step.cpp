#include "compiler/lower/keep_sub_groups_in_step.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <map>

#include "compiler/analysis/waiting.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The most private memory that a work-item gets for a copy.
constexpr uint64_t kPieceBytes = 256;

/// Stands for all the accesses that are alike in this.
struct Access {
  const Value* object;  ///< Null unless it overlaps no other that is named here.
  unsigned space;
  bool writes;
  bool isAtomic;
  std::optional<AtomicRMWInst::BinOp> update;  ///< Set if nothing shows in which order several of these happen.

  auto operator<=>(const Access&) const = default;

  bool conflictsWith(const Access& other) const {
    return (writes || other.writes) && !(update && update == other.update) &&
           (space == other.space || space == kGeneric || other.space == kGeneric) &&
           (!object || !other.object || object == other.object);
  }
};

using Accesses = SmallVector<Access, 2>;

std::optional<AtomicRMWInst::BinOp> blindUpdateBy(const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  const bool isBlind =
      update && update->use_empty() &&
      !is_contained({AtomicRMWInst::Xchg, AtomicRMWInst::FAdd, AtomicRMWInst::FSub}, update->getOperation());
  return isBlind ? std::optional(update->getOperation()) : std::nullopt;
}

Accesses accessesOf(const Instruction& instruction, const Kernel& kernel) {
  Accesses accesses;
  for (const bool writes : {false, true}) {
    const Value* address = writes ? addressWrittenBy(instruction) : addressReadBy(instruction);
    if (!isShared(address)) {
      continue;
    }
    // The arena is as yet only the scratch memory of collectives, which have their own barriers.
    if (const Value* object = getUnderlyingObject(address, 0); object != kernel.input(Input::LocalArena)) {
      accesses.push_back({kernel.isDistinctObject(object) ? object : nullptr, addressSpaceOf(address), writes,
                          instruction.isAtomic(), blindUpdateBy(instruction)});
    }
  }
  return accesses;
}

/// Makes `copy` go through private memory, so that a barrier can come between its read and its write.
void splitCopy(MemTransferInst& copy) {
  Builder builder(&copy);
  Value* bytes = builder.CreateZExt(copy.getLength(), builder.getInt64Ty());
  const auto* known = dyn_cast<ConstantInt>(bytes);
  const bool isOnePiece = known && known->getZExtValue() <= kPieceBytes;
  Value* offset = builder.getInt64(0);
  if (!isOnePiece) {
    Value* piece = builder.getInt64(kPieceBytes);
    Value* count = builder.CreateAdd(builder.CreateUDiv(bytes, piece), builder.getInt64(1));
    Value* ahead = builder.CreateSub(builder.CreatePtrToInt(copy.getRawDest(), builder.getInt64Ty()),
                                     builder.CreatePtrToInt(copy.getRawSource(), builder.getInt64Ty()));
    // Work-items must take their pieces in one order, so only a move that overlaps itself starts from the end.
    Value* goesBack = builder.CreateAnd(builder.CreateIsNotNull(ahead), builder.CreateICmpULT(ahead, bytes));
    const auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, copy.getIterator());
    builder.SetInsertPoint(body);
    Value* fromEnd = builder.CreateAdd(count, builder.CreateNot(index));
    offset = builder.CreateMul(builder.CreateSelect(goesBack, fromEnd, index), piece);
    bytes = builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateSub(bytes, offset), piece);
  }
  AllocaInst* held =
      newVariable(builder, ArrayType::get(builder.getInt8Ty(), isOnePiece ? known->getZExtValue() : kPieceBytes));
  const Align alignment =
      commonAlignment(std::min(copy.getSourceAlign().valueOrOne(), copy.getDestAlign().valueOrOne()), kMaxAlignment);
  held->setAlignment(alignment);
  builder.CreateMemCpy(held, alignment, builder.CreatePtrAdd(copy.getRawSource(), offset), alignment, bytes,
                       copy.isVolatile());
  builder.CreateMemCpy(builder.CreatePtrAdd(copy.getRawDest(), offset), alignment, held, alignment, bytes,
                       copy.isVolatile());
  copy.eraseFromParent();
}

/// Walks the code in the order in which a vector would run it, and counts time in barriers and accesses.
class Stepper {
 public:
  explicit Stepper(const Kernel& kernel) : kernel_(kernel), dominators_(*kernel.body), loops_(dominators_) {
    for (Loop* loop : loops_.getLoopsInPreorder()) {
      if (!loop->getLoopPreheader()) {
        InsertPreheaderForLoop(loop, &dominators_, &loops_, nullptr, /*PreserveLCSSA=*/false);
      }
    }
    for (BasicBlock* block : ReversePostOrderTraversal(kernel.body)) {
      const Loop* loop = loops_.getLoopFor(block);
      blocksIn_[loop].push_back(block);
      if (loops_.isLoopHeader(block)) {
        blocksIn_[loop->getParentLoop()].push_back(block);
      }
    }
  }

  void walk(const Loop* loop, bool mayAddBarriers) {
    for (BasicBlock* block : blocksIn_.lookup(loop)) {
      if (const Loop* inner = loops_.getLoopFor(block); inner != loop) {
        walkLoop(*inner, mayAddBarriers);
      } else {
        walkBlock(*block, mayAddBarriers);
      }
    }
  }

 private:
  void walkLoop(const Loop& loop, bool mayAddBarriers) {
    Accesses within;
    for (const BasicBlock* block : loop.blocks()) {
      for (const Instruction& instruction : *block) {
        copy_if(accessesOf(instruction, kernel_), std::back_inserter(within),
                [&](const Access& each) { return !is_contained(within, each); });
      }
    }
    if (mayAddBarriers) {
      separate(within, *loop.getLoopPreheader()->getTerminator());
    }
    // A loop around a compare-and-exchange is left whole, or it would not be known for a retry.
    mayAddBarriers &=
        !comparesAndExchanges(loop) || any_of(within, [](const Access& each) { return each.writes && !each.isAtomic; });
    walk(&loop, mayAddBarriers);
    for (BasicBlock* latch : to_vector(predecessors(loop.getHeader()))) {
      if (mayAddBarriers && loop.contains(latch)) {
        separate(within, *latch->getTerminator());
      }
    }
    // For one who has left, the rounds of the others come after every barrier that it has passed. But a loop with a
    // barrier of the group is left by all together, or for good.
    if (none_of(loop.blocks(), hasGroupBarrier)) {
      for (const Access& access : within) {
        lastAccess_[access] = ++now_;
      }
    }
  }

  bool comparesAndExchanges(const Loop& loop) const {
    return anyIn(loop, [&](const Instruction& each) {
      return isa<AtomicCmpXchgInst>(each) && loops_.getLoopFor(each.getParent()) == &loop;
    });
  }

  void walkBlock(BasicBlock& block, bool mayAddBarriers) {
    // Only a barrier that all who come here have passed counts.
    const DomTreeNode* dominator = dominators_.getNode(&block)->getIDom();
    lastBarrier_[&block] = dominator ? lastBarrier_.lookup(dominator->getBlock()) : 0;
    for (Instruction& instruction : block) {
      const Accesses accesses = accessesOf(instruction, kernel_);
      if (isCollective(instruction)) {
        lastBarrier_[&block] = ++now_;
      } else if (mayAddBarriers) {
        separate(accesses, instruction);
      }
      for (const Access& access : accesses) {
        lastAccess_[access] = ++now_;
      }
    }
  }

  /// Puts a barrier before `place` if one of `next` conflicts with an access since the last.
  void separate(const Accesses& next, Instruction& place) {
    unsigned& lastBarrier = lastBarrier_[place.getParent()];
    const auto isUnordered = [&](const Access& access) {
      return any_of(lastAccess_,
                    [&](const auto& last) { return last.second > lastBarrier && last.first.conflictsWith(access); });
    };
    if (any_of(next, isUnordered)) {
      Builder builder(&place);
      insertBarrier(builder, Primitive::SubGroupBarrier);
      tag(*place.getPrevNode(), kInStep);
      lastBarrier = ++now_;
    }
  }

  const Kernel& kernel_;
  DominatorTree dominators_;
  LoopInfo loops_;
  /// A loop's own blocks, and the headers of those directly in it.
  DenseMap<const Loop*, SmallVector<BasicBlock*>> blocksIn_;

  unsigned now_ = 0;
  std::map<Access, unsigned> lastAccess_;
  DenseMap<const BasicBlock*, unsigned> lastBarrier_;
};

}  // namespace

void noticeSubGroups(Kernel& kernel) {
  const auto isOfSubGroups = [](const Instruction& each) {
    return primitiveOf(&each) == Primitive::MaxSubGroupSize || primitiveOf(&each) >= Primitive::SubGroupBarrier;
  };
  kernel.knowsSubGroups =
      kernel.body->hasMetadata("intel_reqd_sub_group_size") ||
      any_of(kernel.module, [&](const Function& function) { return any_of(instructions(function), isOfSubGroups); });
}

void keepSubGroupsInStep(Kernel& kernel) {
  for (MemTransferInst* copy : collect<MemTransferInst>(*kernel.body)) {
    if (const Accesses ends = accessesOf(*copy, kernel); ends.size() == 2 && ends[0].conflictsWith(ends[1])) {
      splitCopy(*copy);
    }
  }
  Stepper(kernel).walk(nullptr, true);
}

}  // namespace weft::compiler
