#include "compiler/entry/item_loops.h"

#include <llvm/IR/MDBuilder.h>

#include "compiler/analysis/guesses.h"
#include "compiler/entry/private_arena.h"
#include "compiler/vectorize/vectorize.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Where a work-item is in its tile, along the axes of `Axes`.
struct Place {
  Value* lane;
  Value* row;
  Value* plane;
};

/// Whether every work-item would do just the same, so that one may do it for all.
bool isSameForAll(const Function& region) {
  return all_of(seq(indexOf(Input::Slot) + 1), [&](unsigned input) { return region.getArg(input)->use_empty(); }) &&
         none_of(instructions(region), [](const Instruction& each) {
           return each.isAtomic() || each.isVolatile() || (isa<CallInst>(each) && each.mayWriteToMemory());
         });
}

class ItemLoops {
 public:
  ItemLoops(Builder& builder, const Kernel& kernel, Analyses& analyses, const RegionCall& call)
      : ir_(builder),
        kernel_(kernel),
        analyses_(analyses),
        axes_(call.bundle.axes),
        call_(call),
        bundle_(call.bundle) {}

  void emit() {
    Value* zero = ir_.getInt32(0);
    if (isSameForAll(call_.region)) {
      runOne({zero, zero, zero});
      return;
    }
    emitLoop(ir_, zero, size(axes_.planes), 1, [&](Value* plane) {
      emitLoop(ir_, zero, size(axes_.rows), bundle_.rows, [&](Value* row) { runRow(row, plane); });
    });
  }

 private:
  Value* size(unsigned axis) const { return call_.inputs.get(Input::TileSize, axis); }
  Value* plus(Value* value, unsigned amount) const {
    return amount == 0 ? value : ir_.CreateAdd(value, ConstantInt::get(value->getType(), amount), "", true, true);
  }

  SmallVector<Value*> argumentsAt(const Place& place, const Bundle& bundle, unsigned slot) const {
    InputValues inputs = call_.inputs;
    Value* item = ir_.getInt64(0);
    for (const auto& [axis, position] :
         {std::pair(axes_.planes, place.plane), {axes_.rows, place.row}, {axes_.lanes, place.lane}}) {
      Value* first = inputs.get(Input::GlobalId, axis);
      const bool cannotWrap = kernel_.facts().hasSmallIds;
      inputs.set(Input::Position, axis, position);
      inputs.set(Input::GlobalId, axis,
                 ir_.CreateAdd(first, ir_.CreateZExt(position, first->getType()), "", cannotWrap, cannotWrap));
      Value* pitch = hasFixedItemCount(kernel_) ? ir_.getInt64(kernel_.largestTileSize(axis))
                                                : ir_.CreateZExt(size(axis), item->getType());
      item = ir_.CreateAdd(ir_.CreateMul(item, pitch), ir_.CreateZExt(position, item->getType()));
    }
    inputs.set(Input::Item, item);
    inputs.set(Input::Slot, ir_.getInt64(slot));
    inputs.set(Input::SlotCount, ir_.getInt64(bundle.items()));
    return to_vector(concat<Value* const>(inputs.all(), call_.extraArguments));
  }

  void runOne(const Place& place) { ir_.CreateCall(&call_.region, argumentsAt(place, Bundle(), 0)); }

  void runVectors(const Place& place, const Bundle& bundle, const Shapes& shapes, const Mask& mask,
                  BasicBlock* startOver) {
    BundleBuilder builder(ir_, kernel_, bundle, shapes);
    const auto rows = map_to_vector(seq(bundle.rows), [&](unsigned row) {
      return argumentsAt({place.lane, plus(place.row, row), place.plane}, bundle, row * bundle.span());
    });
    for (const llvm::Argument& argument : call_.region.args()) {
      builder.define(&argument, [&](unsigned row) { return rows[row][argument.getArgNo()]; }, nullptr);
    }
    vectorize(builder, mask, startOver);
  }

  /// Whether a piece of `length` from `position`, which is a multiple of `step`, ends within the tile.
  Value* fits(unsigned axis, Value* position, unsigned step, unsigned length) const {
    return step == length && kernel_.tileGrain(axis) % length == 0
               ? ir_.getTrue()
               : ir_.CreateICmpULE(plus(position, length), size(axis));
  }

  void runRow(Value* row, Value* plane) {
    auto forEachBundle = [&](function_ref<void(const Place&)> run) {
      emitLoop(ir_, ir_.getInt32(0), size(axes_.lanes), bundle_.span(), [&](Value* lane) { run({lane, row, plane}); });
    };
    if (bundle_.isScalar()) {
      forEachBundle([&](const Place& place) { runOne(place); });
    } else if (!kernel_.hasFullEffort()) {
      forEachBundle([&](const Place& place) { runRemainder(place, bundle_.span()); });
    } else if (const Shapes& shapes = analyses_.shapes(call_.region, bundle_.extent());
               kernel_.mergesGroups() && failsEarlyAtBorders(shapes)) {
      slideAlongRow(row, plane, shapes);
    } else {
      forEachBundle([&](const Place& place) { runBundle(place, shapes, bundle_.span()); });
    }
  }

  /// After a failed guess, runs one vector and tries again, so that little more than the border itself is slow.
  void slideAlongRow(Value* row, Value* plane, const Shapes& shapes) {
    BasicBlock* before = ir_.GetInsertBlock();
    BasicBlock* top = newBlock(ir_, "slide");
    ir_.CreateBr(top);
    ir_.SetInsertPoint(top);
    PHINode* lane = ir_.CreatePHI(ir_.getInt32Ty(), 2);
    Value* next = ir_.CreateAdd(lane, runBundle({lane, row, plane}, shapes, bundle_.remainder().lanes), "", true, true);
    lane->addIncoming(ir_.getInt32(0), before);
    lane->addIncoming(next, ir_.GetInsertBlock());
    BasicBlock* end = newBlock(ir_, "slid");
    ir_.CreateCondBr(ir_.CreateICmpULT(next, size(axes_.lanes)), top, end);
    ir_.SetInsertPoint(end);
  }

  /// Runs a bundle if it can, and else `remainderSpan` work-items of each of its rows. Returns how far it has come.
  Value* runBundle(const Place& place, const Shapes& shapes, unsigned remainderSpan) {
    BasicBlock* whole = newBlock(ir_, "bundle");
    BasicBlock* remainder = newBlock(ir_, "remainder");
    BasicBlock* done = newBlock(ir_, "done");
    PHINode* progress = Builder(done).CreatePHI(ir_.getInt32Ty(), 2);
    auto finish = [&](unsigned span) {
      progress->addIncoming(ir_.getInt32(span), ir_.GetInsertBlock());
      ir_.CreateBr(done);
    };
    Value* isWhole = ir_.CreateAnd(fits(axes_.lanes, place.lane, remainderSpan, bundle_.span()),
                                   fits(axes_.rows, place.row, bundle_.rows, bundle_.rows));
    if (isWhole == ir_.getTrue()) {
      ir_.CreateBr(whole);
    } else {
      ir_.CreateCondBr(isWhole, whole, remainder, MDBuilder(ir_.getContext()).createLikelyBranchWeights());
    }
    ir_.SetInsertPoint(whole);
    runVectors(place, bundle_, shapes, Mask(), remainder);
    finish(bundle_.span());

    ir_.SetInsertPoint(remainder);
    if (!pred_empty(remainder)) {
      runRemainder(place, remainderSpan);
    }
    finish(remainderSpan);
    ir_.SetInsertPoint(done);
    return progress;
  }

  void forEachPiece(unsigned axis, Value* first, unsigned length, unsigned step, function_ref<void(Value*)> body) {
    if (length == step) {
      body(first);
    } else {
      emitLoop(ir_, first, ir_.CreateBinaryIntrinsic(Intrinsic::umin, plus(first, length), size(axis)), step, body);
    }
  }

  void runRemainder(const Place& place, unsigned span) {
    const Bundle vector = bundle_.remainder();
    const Shapes& shapes = analyses_.shapes(call_.region, vector.extent());
    forEachPiece(axes_.rows, place.row, bundle_.rows, 1, [&](Value* row) {
      forEachPiece(axes_.lanes, place.lane, span, vector.lanes, [&](Value* lane) {
        runVectors({lane, row, place.plane}, vector, shapes, lanesWithinRow(lane, vector.lanes), nullptr);
      });
    });
  }

  Mask lanesWithinRow(Value* first, unsigned lanes) const {
    if (kernel_.tileGrain(axes_.lanes) % lanes == 0) {
      return {};
    }
    Value* numbers = ir_.CreateStepVector(FixedVectorType::get(ir_.getInt32Ty(), lanes));
    Value* left = ir_.CreateVectorSplat(lanes, ir_.CreateSub(size(axes_.lanes), first));
    return Mask({ir_.CreateICmpSLT(numbers, left)}, 1).withSome();
  }

  Builder& ir_;
  const Kernel& kernel_;
  Analyses& analyses_;
  const Axes axes_;
  const RegionCall& call_;
  const Bundle& bundle_;
};

}  // namespace

void emitItemLoops(Builder& builder, const Kernel& kernel, Analyses& analyses, const RegionCall& call) {
  ItemLoops(builder, kernel, analyses, call).emit();
}

}  // namespace weft::compiler
