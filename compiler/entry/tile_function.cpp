#include "compiler/entry/tile_function.h"

#include "compiler/entry/item_loops.h"
#include "compiler/entry/private_arena.h"
#include "compiler/jit/code_image.h"
#include "compiler/lower/inline_calls.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// A region, with its place in the tile function.
struct Station {
  const Region& region;
  Bundle bundle;
  bool isCalled;
  BasicBlock* start = nullptr;
  Value* isAwaited = nullptr;
  SmallVector<AllocaInst*> uniforms;
};

class TileFunctionBuilder {
 public:
  TileFunctionBuilder(const Kernel& kernel, Analyses& analyses)
      : kernel_(kernel), analyses_(analyses), mayDiverge_(kernel.regions.mayDiverge), ir_(kernel.module.getContext()) {
    for (const auto& [index, region] : enumerate(kernel.regions.list)) {
      stations_.push_back({region, Bundle::of(kernel, index), *kernel.schedule.regions.at(index + 1).isCalled});
    }
  }

  Function* build() {
    Function* function = kernel_.newFunction(kTilePrefix + kernel_.signature.name, {ir_.getPtrTy(), ir_.getPtrTy()});
    ir_.SetInsertPoint(BasicBlock::Create(ir_.getContext(), "entry", function));
    Value* tile = function->getArg(1);
    InputValues inputs(ir_, kernel_, function->getArg(0),
                       loadField(ir_, ir_.getPtrTy(kLocal), tile, offsetof(Tile, localArena)));
    setTileInputs(inputs, tile);
    layOutPrivateArena(inputs, loadField(ir_, ir_.getPtrTy(), tile, offsetof(Tile, privateArena)));
    for (Station& station : stations_) {
      declare(station);
    }
    ir_.CreateBr(stations_.front().start);

    BasicBlock* earliest = mayDiverge_ ? newBlock(ir_, "earliest") : nullptr;
    for (const Station& station : stations_) {
      emit(station, inputs);
      if (earliest) {
        ir_.CreateBr(earliest);
      } else {
        goToFirstAwaited(station.region.successors);
      }
    }
    if (earliest) {
      ir_.SetInsertPoint(earliest);
      emitChoiceOfRegion();
    }
    return function;
  }

 private:
  void setTileInputs(InputValues& inputs, Value* tile) {
    Type* size = ir_.getInt64Ty();
    for (unsigned axis = 0; axis < 3; ++axis) {
      const std::optional<uint64_t> known = kernel_.tileSize(axis);
      inputs.set(Input::TileSize, axis,
                 known ? ir_.getInt64(*known) : loadField(ir_, size, tile, offsetof(Tile, size), axis));
      inputs.set(Input::GroupId, axis, loadField(ir_, size, tile, offsetof(Tile, groupId), axis));
      inputs.set(Input::GlobalId, axis,
                 ir_.CreateAdd(loadField(ir_, size, tile, offsetof(Tile, origin), axis),
                               ir_.CreateZExt(inputs.get(Input::GlobalOffset, axis), size)));
    }
  }

  void layOutPrivateArena(InputValues& inputs, Value* arena) {
    const PrivateArena layout(kernel_);
    Value* items = ir_.getInt64(layout.fixedItems.value_or(1));
    for (unsigned axis = 0; axis < 3 && !layout.fixedItems; ++axis) {
      items = ir_.CreateMul(items, ir_.CreateZExt(inputs.get(Input::TileSize, axis), items->getType()));
    }
    Value* count = PrivateArena::lengthFor(ir_, items);
    Value* contextArena = ir_.CreatePtrAdd(arena, ir_.getInt64(layout.slotBytes));
    Value* end =
        ir_.CreatePtrAdd(contextArena, ir_.CreateMul(count, ir_.getInt64(kernel_.contextArrays.bytesPerItem())));
    inputs.set(Input::SlotArena, arena);
    inputs.set(Input::ContextArena, contextArena);
    inputs.set(Input::ItemCount, count);
    inputs.set(Input::PrivateBegin, ir_.CreatePtrToInt(arena, ir_.getInt64Ty()));
    inputs.set(Input::PrivateEnd, ir_.CreatePtrToInt(end, ir_.getInt64Ty()));
  }

  void declare(Station& station) {
    const Bundle& bundle = station.bundle;
    station.start = newBlock(ir_, station.region.function->getName() + "." + Twine(bundle.lanes) + "x" +
                                      Twine(bundle.columns) + "x" + Twine(bundle.rows));
    station.isAwaited = newVariable(ir_, ir_.getInt8Ty(), "isAwaited");
    ir_.CreateStore(ir_.getInt8(0), station.isAwaited);
    for (const Value* value : station.region.uniforms) {
      station.uniforms.push_back(newVariable(ir_, value->getType(), "uniform"));
    }
  }

  void emit(const Station& station, const InputValues& inputs) {
    ir_.SetInsertPoint(station.start);
    ir_.CreateStore(ir_.getInt8(0), station.isAwaited);
    // The uniforms are read once, before any work-item writes them for the next round.
    SmallVector<Value*> arguments;
    for (AllocaInst* uniform : station.uniforms) {
      arguments.push_back(ir_.CreateLoad(uniform->getAllocatedType(), uniform));
    }
    for (const unsigned number : station.region.successors) {
      const Station& successor = stations_[number];
      arguments.push_back(successor.isAwaited);
      append_range(arguments, successor.uniforms);
      if (!mayDiverge_) {
        forget(successor);
      }
    }
    if (!station.isCalled) {
      emitItemLoops(ir_, kernel_, analyses_, {*station.region.function, station.bundle, inputs, arguments});
    } else {
      ir_.CreateCall(outline(station, inputs), to_vector(concat<Value* const>(inputs.all(), arguments)));
    }
  }

  /// The region's loops as a function of their own, which takes what the region does.
  Function* outline(const Station& station, InputValues inputs) {
    const Builder::InsertPointGuard comeBack(ir_);
    Function& region = *station.region.function;
    Function* loops =
        kernel_.newFunction(region.getName() + "." + kernel_.signature.name, region.getFunctionType()->params());
    ir_.SetInsertPoint(BasicBlock::Create(ir_.getContext(), "entry", loops));
    inputs.takeFrom(*loops);
    const SmallVector<Value*> extra(drop_begin(make_pointer_range(loops->args()), inputs.all().size()));
    emitItemLoops(ir_, kernel_, analyses_, {region, station.bundle, inputs, extra});
    ir_.CreateRetVoid();
    return loops;
  }

  /// Tells LLVM that no one waits for `station`, so that its old values need no registers.
  void forget(const Station& station) {
    ir_.CreateStore(ir_.getInt8(0), station.isAwaited);
    for (AllocaInst* uniform : station.uniforms) {
      ir_.CreateStore(UndefValue::get(uniform->getAllocatedType()), uniform);
    }
  }

  /// Goes on below if `station` is not awaited.
  void goIfAwaited(const Station& station, BasicBlock* destination) {
    BasicBlock* next = newBlock(ir_, "next");
    ir_.CreateCondBr(ir_.CreateIsNotNull(ir_.CreateLoad(ir_.getInt8Ty(), station.isAwaited)), destination, next);
    ir_.SetInsertPoint(next);
  }

  void goToFirstAwaited(ArrayRef<unsigned> candidates) {
    for (const unsigned number : candidates) {
      goIfAwaited(stations_[number], stations_[number].start);
    }
    ir_.CreateRetVoid();
  }

  void emitChoiceOfRegion() {
    const Regions& regions = kernel_.regions;
    if (!regions.returning.empty()) {
      BasicBlock* atBarrier = newBlock(ir_, "atBarrier");
      for (const unsigned number : regions.order) {
        goIfAwaited(stations_[number], regions.list[number].opensBarrier ? atBarrier : stations_[number].start);
      }
      ir_.CreateRetVoid();
      ir_.SetInsertPoint(atBarrier);
    }
    goToFirstAwaited(to_vector(concat<const unsigned>(regions.returning, regions.order)));
  }

  const Kernel& kernel_;
  Analyses& analyses_;
  bool mayDiverge_;
  Builder ir_;
  std::vector<Station> stations_;
};

}  // namespace

Changed buildTileFunction(Kernel& kernel, Analyses& analyses) {
  kernel.body = TileFunctionBuilder(kernel, analyses).build();
  return Changed::ControlFlow;
}

void inlineRegions(Kernel& kernel) {
  for (const Region& region : kernel.regions.list) {
    while (!region.function->use_empty()) {
      inlineCall(*cast<CallInst>(region.function->user_back()));
    }
  }
}

}  // namespace weft::compiler
