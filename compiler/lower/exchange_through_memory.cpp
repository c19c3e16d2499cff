#include "compiler/lower/exchange_through_memory.h"

#include "compiler/ir/primitives.h"
#include "compiler/lower/bind_inputs.h"
#include "compiler/lower/place_local_memory.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Two arrays of a 32-bit word for each work-item, behind the scratch memory of work-group collectives.
class Exchange {
 public:
  explicit Exchange(const Kernel& kernel)
      : builder_(&kernel.body->getEntryBlock(), kernel.body->getEntryBlock().getFirstNonPHIOrDbgOrAlloca()),
        size_(kernel.signature.subGroupSize) {
    Value* count = builder_.getInt32(1);
    for (unsigned axis = 0; axis < 3; ++axis) {
      count = builder_.CreateMul(count, kernel.input(Input::TileSize, axis));
    }
    me_ = emitLinearPosition(builder_, kernel);
    first_ = builder_.CreateAnd(me_, ~uint64_t{size_ - 1} & UINT32_MAX);
    last_ = builder_.CreateSub(count, builder_.getInt32(1));
    Value* scratch = builder_.CreatePtrAdd(kernel.input(Input::LocalArena), kernel.input(Input::LocalScratchOffset));
    values_ = word(scratch, builder_.CreateMul(count, builder_.getInt32(kGroupScratchBytes / sizeof(uint32_t))));
    votes_ = word(values_, count);
  }

  /// Outside a ballot every vote is 0, so that those who take no part count as false.
  void clearVotes() {
    builder_.CreateStore(builder_.getInt32(0), word(votes_, me_));
    meet();
  }

  void lowerShuffle(CallInst* shuffle) {
    builder_.SetInsertPoint(shuffle);
    builder_.CreateStore(shuffle->getArgOperand(0), word(values_, me_));
    meet();
    Value* value = read(values_, builder_.CreateAdd(first_, builder_.CreateAnd(shuffle->getArgOperand(1), size_ - 1)));
    meet();
    replaceAndErase(shuffle, value);
  }

  void lowerBallot(CallInst* ballot) {
    builder_.SetInsertPoint(ballot);
    // Without this, a work-item that waits in another branch would already have cast its vote.
    meet();
    builder_.CreateStore(builder_.CreateZExt(ballot->getArgOperand(0), builder_.getInt32Ty()), word(votes_, me_));
    meet();
    Value* bits = builder_.getInt64(0);
    for (unsigned position = 0; position < size_; ++position) {
      Value* voter = builder_.CreateAdd(first_, builder_.getInt32(position));
      Value* vote =
          builder_.CreateSelect(builder_.CreateICmpULE(voter, last_), read(votes_, voter), builder_.getInt32(0));
      bits = builder_.CreateOr(bits, builder_.CreateShl(builder_.CreateZExt(vote, bits->getType()), position));
    }
    meet();
    clearVotes();
    replaceAndErase(ballot, bits);
  }

 private:
  void meet() { insertBarrier(builder_, Primitive::SubGroupBarrier); }

  Value* word(Value* array, Value* index) {
    return builder_.CreateGEP(builder_.getInt32Ty(), array, builder_.CreateZExt(index, builder_.getInt64Ty()));
  }

  Value* read(Value* array, Value* index) {
    return builder_.CreateLoad(builder_.getInt32Ty(),
                               word(array, builder_.CreateBinaryIntrinsic(Intrinsic::umin, index, last_)));
  }

  Builder builder_;
  unsigned size_;
  Value* me_;
  Value* first_;
  Value* last_;
  Value* values_;
  Value* votes_;
};

}  // namespace

void exchangeThroughMemory(Kernel& kernel) {
  const SmallVector<CallInst*> shuffles = callsTo(*kernel.body, Primitive::SubGroupShuffle);
  const SmallVector<CallInst*> ballots = callsTo(*kernel.body, Primitive::SubGroupBallot);
  if (shuffles.empty() && ballots.empty()) {
    return;
  }
  Exchange exchange(kernel);
  if (!ballots.empty()) {
    exchange.clearVotes();
  }
  for (CallInst* shuffle : shuffles) {
    exchange.lowerShuffle(shuffle);
  }
  for (CallInst* ballot : ballots) {
    exchange.lowerBallot(ballot);
  }
}

}  // namespace weft::compiler
