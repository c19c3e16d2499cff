#include "compiler/regions/place_private_memory.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/primitives.h"
#include "compiler/ir/simplifier.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The largest tile then stays well below the size of a bounded object.
constexpr uint64_t kMostBoundedBytesPerItem = 64 << 10;

/// Everything that uses the address of one private variable.
struct Uses {
  SetVector<Instruction*> pointers;
  SetVector<Instruction*> accesses;
  bool escapes = false;
  bool isMixed = false;  ///< Some pointer may also point to something else.

  explicit Uses(AllocaInst* variable) {
    pointers.insert(variable);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
    for (size_t next = 0; next < pointers.size(); ++next) {
      for (const Use& use : pointers[next]->uses()) {
        add(use);
      }
    }
    isMixed = any_of(pointers, [&](const Instruction* pointer) {
      return isa<PHINode, SelectInst>(pointer) && any_of(pointer->operands(), [&](Value* operand) {
               return operand->getType()->isPointerTy() && !pointers.contains(dyn_cast<Instruction>(operand));
             });
    });
  }

 private:
  void add(const Use& use) {
    auto* user = cast<Instruction>(use.getUser());
    if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user)) {
      pointers.insert(user);
    } else if (isa<LoadInst, MemIntrinsic>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
      accesses.insert(user);
    } else {
      escapes = true;
    }
  }
};

/// The blocks that some path of at least one edge from `sources` reaches.
DenseSet<const BasicBlock*> reachableFrom(ArrayRef<const BasicBlock*> sources) {
  DenseSet<const BasicBlock*> reached;
  SmallVector<const BasicBlock*> pending(sources);
  while (!pending.empty()) {
    for (const BasicBlock* successor : successors(pending.pop_back_val())) {
      if (reached.insert(successor).second) {
        pending.push_back(successor);
      }
    }
  }
  return reached;
}

/// Whether some barrier is both after an access and before one. Blocks are not looked into, which errs towards yes.
bool crossesBarrier(const Uses& uses, ArrayRef<const BasicBlock*> barriers) {
  if (barriers.empty() || uses.escapes) {
    return !barriers.empty();
  }
  auto accessed = map_to_vector(uses.accesses, [](const Instruction* access) { return access->getParent(); });
  // An address that is worked out before a barrier must still be the work-item's own after it.
  for (const Instruction* pointer : drop_begin(uses.pointers)) {
    const auto* address = dyn_cast<GetElementPtrInst>(pointer);
    if (!isa<AddrSpaceCastInst>(pointer) && (!address || !address->hasAllConstantIndices())) {
      accessed.push_back(pointer->getParent());
    }
  }
  DenseSet<const BasicBlock*> afterAccess = reachableFrom(accessed);
  afterAccess.insert_range(accessed);
  const auto crossed = filter_to_vector(barriers, [&](const BasicBlock* block) { return afterAccess.contains(block); });
  DenseSet<const BasicBlock*> afterBarrier = reachableFrom(crossed);
  afterBarrier.insert_range(crossed);
  return any_of(accessed, [&](const BasicBlock* block) { return afterBarrier.contains(block); });
}

/// The size of the elements that every access is made of, or 0 if they do not agree on one.
uint64_t commonElementBytes(const Uses& uses) {
  uint64_t bytes = 0;
  for (const Instruction* access : uses.accesses) {
    if (isa<MemIntrinsic>(access)) {
      continue;
    }
    Type* element = getLoadStoreType(access)->getScalarType();
    const uint64_t size = access->getDataLayout().getTypeStoreSize(element);
    if (element->isAggregateType() || element->isIntegerTy(1) || access->isAtomic() || !isPowerOf2_64(size) ||
        getLoadStoreAlignment(access) < size || (bytes != 0 && bytes != size)) {
      return 0;
    }
    bytes = size;
  }
  return bytes;
}

bool canExpand(const MemIntrinsic& call, const Uses& uses, uint64_t elementBytes) {
  const auto* length = dyn_cast<ConstantInt>(call.getLength());
  const auto* copy = dyn_cast<MemTransferInst>(&call);
  const bool writes = uses.pointers.contains(dyn_cast<Instruction>(call.getRawDest()));
  const bool reads = copy && uses.pointers.contains(dyn_cast<Instruction>(copy->getRawSource()));
  const bool mayOverlap = isa<MemMoveInst>(call) && reads && writes;
  return length && !length->isZero() && length->getZExtValue() % elementBytes == 0 && !mayOverlap &&
         !call.isVolatile() && (!writes || call.getDestAlign().valueOrOne() >= elementBytes) &&
         (!reads || copy->getSourceAlign().valueOrOne() >= elementBytes);
}

/// Turns a fill or a copy into a loop over elements.
void expand(MemIntrinsic* call, uint64_t elementBytes) {
  Builder builder(call);
  Type* element = builder.getIntNTy(8 * elementBytes);
  Value* count = builder.getInt64(cast<ConstantInt>(call->getLength())->getZExtValue() / elementBytes);
  const auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, call->getIterator());
  builder.SetInsertPoint(body);
  Value* value = nullptr;
  if (const auto* copy = dyn_cast<MemTransferInst>(call)) {
    value = builder.CreateAlignedLoad(element, builder.CreateGEP(element, copy->getRawSource(), index),
                                      commonAlignment(copy->getSourceAlign().valueOrOne(), elementBytes));
  } else {
    value = builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call)->getValue(), element),
                              builder.getInt(APInt::getSplat(8 * elementBytes, APInt(8, 1))));
  }
  builder.CreateAlignedStore(value, builder.CreateGEP(element, call->getRawDest(), index),
                             commonAlignment(call->getDestAlign().valueOrOne(), elementBytes));
  call->eraseFromParent();
}

/// The element size by which `variable` can be interleaved, with its copies and fills expanded to suit; or 0.
uint64_t prepareToInterleave(AllocaInst* variable) {
  const Uses uses(variable);
  const uint64_t bytes = uses.escapes || uses.isMixed ? 0 : commonElementBytes(uses);
  const auto calls = filter_to_vector(uses.accesses, IsaPred<MemIntrinsic>);
  if (bytes == 0 || variable->getAlign() < bytes ||
      !all_of(calls, [&](Instruction* call) { return canExpand(*cast<MemIntrinsic>(call), uses, bytes); })) {
    return 0;
  }
  for (Instruction* call : calls) {
    expand(cast<MemIntrinsic>(call), bytes);
  }
  return bytes;
}

/// As plain arithmetic, which the vectorizer can do in 32 bits. Narrowing vectors of pointers is slower, and can send
/// LLVM's code generator round in circles.
Value* asInteger(Builder& builder, Value* pointer) {
  auto* address = dyn_cast<GetElementPtrInst>(pointer);
  if (!address) {
    return builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  }
  Value* base = asInteger(builder, address->getPointerOperand());
  return builder.CreateAdd(base, emitGEPOffset(&builder, address->getDataLayout(), address, true));
}

/// Points an access at `own + offset * count`, one component at a time.
void interleaveAccess(Instruction* access, Value* own, Value* count, uint64_t origin, uint64_t elementBytes) {
  Builder builder(access);
  Value* offset = asInteger(builder, getLoadStorePointerOperand(access));
  auto addressOf = [&](unsigned component) {
    Value* componentOffset = builder.CreateAdd(offset, builder.getInt64(component * elementBytes - origin));
    return builder.CreatePtrAdd(own, builder.CreateMul(componentOffset, count));
  };
  Type* type = getLoadStoreType(access);
  const auto* vector = dyn_cast<FixedVectorType>(type);
  Value* loaded = PoisonValue::get(type);
  for (unsigned component = 0; component < (vector ? vector->getNumElements() : 1); ++component) {
    if (auto* store = dyn_cast<StoreInst>(access)) {
      Value* value = store->getValueOperand();
      builder.CreateStore(vector ? builder.CreateExtractElement(value, component) : value, addressOf(component),
                          store->isVolatile());
    } else {
      Value* value = builder.CreateLoad(type->getScalarType(), addressOf(component), access->isVolatile());
      loaded = vector ? builder.CreateInsertElement(loaded, value, component) : value;
    }
  }
  if (isa<LoadInst>(access)) {
    access->replaceAllUsesWith(loaded);
  }
  access->eraseFromParent();
}

void place(Kernel& kernel, AllocaInst* variable, bool lastsForTile) {
  const bool mayInterleave = kernel.schedule.interleaves.value_or(false);
  const uint64_t elementBytes = mayInterleave ? prepareToInterleave(variable) : 0;
  const uint64_t bytes = alignTo(*variable->getAllocationSize(kernel.module.getDataLayout()), variable->getAlign());
  const uint64_t offset = (lastsForTile ? kernel.contextArrays : kernel.slotArrays).add(bytes, variable->getAlign());

  Builder builder(variable);
  Value* count = kernel.input(lastsForTile ? Input::ItemCount : Input::SlotCount);
  Value* index = kernel.input(lastsForTile ? Input::Item : Input::Slot);
  Value* start =
      arrayStart(builder, kernel.input(lastsForTile ? Input::ContextArena : Input::SlotArena), count, offset);
  Value* own =
      builder.CreatePtrAdd(start, builder.CreateMul(index, builder.getInt64(elementBytes ? elementBytes : bytes)));
  if (elementBytes == 0) {
    replaceAndErase(variable, own);
    return;
  }
  // With the variable at a made-up address, each pointer into it tells its offset.
  constexpr uint64_t kOrigin = 1 << 20;
  const Uses uses(variable);
  for (Instruction* access : uses.accesses) {
    interleaveAccess(access, own, count, kOrigin, elementBytes);
  }
  for (Instruction* pointer : uses.pointers) {
    pointer->dropPoisonGeneratingFlags();
  }
  replaceAndErase(variable, builder.CreateIntToPtr(builder.getInt64(kOrigin), variable->getType()));
}

}  // namespace

Value* arrayStart(Builder& builder, Value* arena, Value* count, uint64_t offset) {
  return builder.CreatePtrAdd(arena, builder.CreateMul(count, builder.getInt64(offset)));
}

Changed placePrivateMemory(Kernel& kernel, Analyses&) {
  SmallVector<const BasicBlock*> barriers;
  for (const Instruction& barrier : make_filter_range(instructions(*kernel.body), isCollective)) {
    barriers.push_back(barrier.getParent());
  }
  // Placing one variable may add loops, so all are judged first.
  const SmallVector<AllocaInst*> variables = collect<AllocaInst>(*kernel.body);
  const auto lifetimes =
      map_to_vector(variables, [&](AllocaInst* each) { return crossesBarrier(Uses(each), barriers); });
  for (const auto& [variable, lastsForTile] : zip_equal(variables, lifetimes)) {
    place(kernel, variable, lastsForTile);
  }
  if (kernel.slotArrays.bytesPerItem() + kernel.contextArrays.bytesPerItem() <= kMostBoundedBytesPerItem) {
    for (const Input arena : {Input::SlotArena, Input::ContextArena}) {
      kernel.input(arena)->addAttr(Attribute::get(kernel.module.getContext(), kBounded));
    }
  }
  if (variables.empty()) {
    return Changed::Nothing;
  }
  kernel.simplifier.foldArithmetic(*kernel.body);
  return Changed::ControlFlow;
}

}  // namespace weft::compiler
