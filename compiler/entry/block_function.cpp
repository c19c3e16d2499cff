#include "compiler/entry/block_function.h"

#include <deque>

#include "compiler/debug/explain_regions.h"
#include "compiler/entry/item_loops.h"
#include "compiler/entry/vectorize_within.h"
#include "compiler/jit/code_image.h"
#include "compiler/prepare/inline_calls.h"
#include "compiler/regions/choose_bundle.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// An array's length is an odd multiple of this. Each then starts aligned, and no two share their cache sets.
constexpr uint64_t kItemCountUnit = 32;

/// Compile time grows faster than a function does, so beyond these each region is called.
constexpr size_t kMostRegionsInline = 72;
constexpr size_t kMostQuickRegionsInline = 12;

/// A region, with its place in the block function.
struct Stage {
  explicit Stage(const Region& region) : region(region), flow(*region.function) {}

  const Region& region;
  Flow flow;
  Bundle bundle;
  BasicBlock* start = nullptr;
  Value* isAwaited = nullptr;
  SmallVector<Value*> cells;
};

class BlockFunctionBuilder {
 public:
  BlockFunctionBuilder(Kernel& kernel, const Regions& regions)
      : kernel_(kernel), mayPart_(regions.mayPart), urgency_(regions.urgency), ir_(kernel.module.getContext()) {
    for (const Region& region : regions.regions) {
      Stage& stage = stages_.emplace_back(region);
      const BundleChoice choice = chooseBundle(kernel, stage.flow);
      stage.bundle = choice.bundle;
      if (kernel.explanation) {
        *kernel.explanation += explainRegion(kernel, stages_.size() - 1, stage.flow, choice);
      }
    }
  }

  Function* build() {
    Function* function = kernel_.newFunction(kBlockPrefix + kernel_.signature.name, {ir_.getPtrTy(), ir_.getPtrTy()});
    ir_.SetInsertPoint(BasicBlock::Create(ir_.getContext(), "entry", function));
    Value* block = function->getArg(1);
    InputValues inputs(ir_, kernel_, function->getArg(0),
                       loadField(ir_, ir_.getPtrTy(kLocal), block, offsetof(Block, localArena)));
    setBlockInputs(inputs, block);
    layOutPrivateArena(inputs, loadField(ir_, ir_.getPtrTy(), block, offsetof(Block, privateArena)));
    for (Stage& stage : stages_) {
      declare(stage);
    }
    ir_.CreateBr(stages_.front().start);

    BasicBlock* earliest = mayPart_ ? newBlock(ir_, "earliest") : nullptr;
    for (const Stage& stage : stages_) {
      emit(stage, inputs);
      if (earliest) {
        ir_.CreateBr(earliest);
      } else {
        goToFirstAwaited(stage.region.successors);
      }
    }
    if (earliest) {
      ir_.SetInsertPoint(earliest);
      goToFirstAwaited(urgency_);
    }
    inlineScalarRegions();
    return function;
  }

 private:
  void setBlockInputs(InputValues& inputs, Value* block) {
    Type* size = ir_.getInt64Ty();
    for (unsigned axis = 0; axis < 3; ++axis) {
      const std::optional<uint64_t> known = kernel_.blockSize(axis);
      inputs.set(Input::BlockSize, axis,
                 known ? ir_.getInt64(*known) : loadField(ir_, size, block, offsetof(Block, size), axis));
      inputs.set(Input::GroupId, axis, loadField(ir_, size, block, offsetof(Block, groupId), axis));
      inputs.set(Input::GlobalId, axis,
                 ir_.CreateAdd(loadField(ir_, size, block, offsetof(Block, origin), axis),
                               ir_.CreateZExt(inputs.get(Input::GlobalOffset, axis), size)));
    }
  }

  /// The arrays of one bundle come first, then those of the block.
  void layOutPrivateArena(InputValues& inputs, Value* arena) {
    KernelNeeds& needs = kernel_.needs;
    unsigned largestBundle = 1;
    for (const Stage& stage : stages_) {
      largestBundle = std::max(largestBundle, stage.bundle.items());
      needs.blockStep[kernel_.axes.lanes] =
          std::max<uint64_t>(needs.blockStep[kernel_.axes.lanes], stage.bundle.span());
      needs.blockStep[kernel_.axes.rows] = std::max<uint64_t>(needs.blockStep[kernel_.axes.rows], stage.bundle.rows);
    }
    const uint64_t slotBytes = alignTo(kernel_.slotArrays.bytesPerItem() * largestBundle, kMaxAlignment);
    const uint64_t bytesPerItem = kernel_.itemArrays.bytesPerItem();
    Value* items = ir_.getInt64(1);
    for (unsigned axis = 0; axis < 3 && bytesPerItem != 0; ++axis) {
      items = ir_.CreateMul(items, hasFixedItemCount(kernel_)
                                       ? ir_.getInt64(kernel_.largestBlockSize(axis))
                                       : ir_.CreateZExt(inputs.get(Input::BlockSize, axis), items->getType()));
    }
    Value* count = ir_.CreateOr(ir_.CreateAnd(ir_.CreateAdd(items, ir_.getInt64(kItemCountUnit - 1)), -kItemCountUnit),
                                kItemCountUnit);
    const auto* fixedCount = dyn_cast<ConstantInt>(count);
    needs.privateBytes = slotBytes + bytesPerItem * (fixedCount ? fixedCount->getZExtValue() : 2 * kItemCountUnit);
    needs.privateBytesPerItem = fixedCount ? 0 : bytesPerItem;

    Value* itemArena = ir_.CreatePtrAdd(arena, ir_.getInt64(slotBytes));
    Value* end = ir_.CreatePtrAdd(itemArena, ir_.CreateMul(count, ir_.getInt64(bytesPerItem)));
    inputs.set(Input::SlotArena, arena);
    inputs.set(Input::ItemArena, itemArena);
    inputs.set(Input::ItemCount, count);
    inputs.set(Input::PrivateBegin, ir_.CreatePtrToInt(arena, ir_.getInt64Ty()));
    inputs.set(Input::PrivateEnd, ir_.CreatePtrToInt(end, ir_.getInt64Ty()));
  }

  void declare(Stage& stage) {
    const Bundle& bundle = stage.bundle;
    stage.start = newBlock(ir_, stage.region.function->getName() + "." + Twine(bundle.lanes) + "x" +
                                    Twine(bundle.columns) + "x" + Twine(bundle.rows));
    stage.isAwaited = newVariable(ir_, ir_.getInt8Ty(), "isAwaited");
    ir_.CreateStore(ir_.getInt8(0), stage.isAwaited);
    for (Type* type : stage.region.cells) {
      stage.cells.push_back(newVariable(ir_, type, "cell"));
    }
  }

  void emit(const Stage& stage, const InputValues& inputs) {
    ir_.SetInsertPoint(stage.start);
    ir_.CreateStore(ir_.getInt8(0), stage.isAwaited);
    // The cells are read once, before any work-item writes them for the next round.
    SmallVector<Value*> arguments;
    for (const auto& [type, cell] : zip_equal(stage.region.cells, stage.cells)) {
      arguments.push_back(ir_.CreateLoad(type, cell));
    }
    for (const unsigned number : stage.region.successors) {
      const Stage& successor = stages_[number];
      arguments.push_back(successor.isAwaited);
      append_range(arguments, successor.cells);
      if (!mayPart_) {
        forget(successor);
      }
    }
    if (stages_.size() <= (kernel_.hasFullEffort() ? kMostRegionsInline : kMostQuickRegionsInline)) {
      emitItemLoops(ir_, kernel_, {*stage.region.function, stage.flow, stage.bundle, inputs, arguments});
    } else {
      ir_.CreateCall(outline(stage, inputs), to_vector(concat<Value* const>(inputs.all(), arguments)));
    }
  }

  /// The region's loops as a function of their own, which takes what the region does.
  Function* outline(const Stage& stage, InputValues inputs) {
    const Builder::InsertPointGuard comeBack(ir_);
    Function& region = *stage.region.function;
    Function* loops =
        kernel_.newFunction(region.getName() + "." + kernel_.signature.name, region.getFunctionType()->params());
    ir_.SetInsertPoint(BasicBlock::Create(ir_.getContext(), "entry", loops));
    inputs.takeFrom(*loops);
    const SmallVector<Value*> extra(drop_begin(make_pointer_range(loops->args()), inputs.all().size()));
    emitItemLoops(ir_, kernel_, {region, stage.flow, stage.bundle, inputs, extra});
    ir_.CreateRetVoid();
    return loops;
  }

  /// Tells LLVM that no one waits for `stage`, so that its old values need no registers.
  void forget(const Stage& stage) {
    ir_.CreateStore(ir_.getInt8(0), stage.isAwaited);
    for (const auto& [type, cell] : zip_equal(stage.region.cells, stage.cells)) {
      ir_.CreateStore(UndefValue::get(type), cell);
    }
  }

  void goToFirstAwaited(ArrayRef<unsigned> candidates) {
    for (const unsigned number : candidates) {
      BasicBlock* next = newBlock(ir_, "next");
      ir_.CreateCondBr(ir_.CreateIsNotNull(ir_.CreateLoad(ir_.getInt8Ty(), stages_[number].isAwaited)),
                       stages_[number].start, next);
      ir_.SetInsertPoint(next);
    }
    ir_.CreateRetVoid();
  }

  void inlineScalarRegions() {
    for (const Stage& stage : stages_) {
      Function& region = *stage.region.function;
      if (!region.use_empty()) {
        vectorizeWithin(kernel_, region);
      }
      while (!region.use_empty()) {
        inlineCall(*cast<CallInst>(region.user_back()));
      }
    }
  }

  Kernel& kernel_;
  bool mayPart_;
  ArrayRef<unsigned> urgency_;
  Builder ir_;
  std::deque<Stage> stages_;
};

}  // namespace

Function* buildBlockFunction(Kernel& kernel, const Regions& regions) {
  return BlockFunctionBuilder(kernel, regions).build();
}

}  // namespace weft::compiler
