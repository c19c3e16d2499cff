#include "compiler/lower/narrow_vector_accesses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/InstructionSimplify.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Bounds the search from a use back to its load, which Clang puts close by.
constexpr unsigned kMostInstructionsBetween = 256;

bool isSharedVectorAccess(const Instruction& access) {
  const auto* type = dyn_cast<FixedVectorType>(getLoadStoreType(&access));
  return type && type->getScalarSizeInBits() >= 8 && getLoadStoreAddressSpace(&access) != kPrivate;
}

/// Whether what `load` has read may change at `instruction`, or be seen to have changed.
bool mayClobber(const Instruction& instruction, const LoadInst& load) {
  if (const auto* other = dyn_cast<StoreInst>(&instruction); other && !other->isAtomic()) {
    const std::array spaces = {other->getPointerAddressSpace(), load.getPointerAddressSpace()};
    return spaces[0] == spaces[1] || is_contained(spaces, kGeneric);
  }
  // SPIR-V does not say of a built-in that it only computes.
  const auto* call = dyn_cast<CallInst>(&instruction);
  const bool onlyComputes = call && call->getCalledFunction() && call->getCalledFunction()->isDeclaration() &&
                            !call->getType()->isVoidTy() &&
                            none_of(call->args(), [](const Value* each) { return each->getType()->isPointerTy(); });
  return instruction.mayWriteToMemory() && !onlyComputes;
}

bool isStillInMemoryAt(const LoadInst& load, const Instruction& later) {
  const Instruction* between = later.getPrevNode();
  for (unsigned count = 0; between && between != &load && count < kMostInstructionsBetween; ++count) {
    between = mayClobber(*between, load) ? nullptr : between->getPrevNode();
  }
  return between == &load;
}

/// Whether `value` is what memory holds where `store` is about to write.
bool isOldValue(const Value* value, const StoreInst& store) {
  const auto* load = dyn_cast<LoadInst>(value);
  return load && load->getPointerOperand() == store.getPointerOperand() && isStillInMemoryAt(*load, store);
}

/// Whether `store` writes back the old `component`, unless one of the indices that this adds to `subscripts` names it.
bool writesBack(StoreInst& store, int component, SetVector<Value*>& subscripts) {
  Value* vector = store.getValueOperand();
  int position = component;
  SmallVector<Value*> passed;
  while (position >= 0 && isa<InsertElementInst, ShuffleVectorInst>(vector)) {
    const auto* step = cast<Instruction>(vector);
    vector = step->getOperand(0);
    if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(step)) {
      const int width = int(componentsOf(vector->getType()));
      position = shuffle->getMaskValue(position);
      vector = shuffle->getOperand(position < width ? 0 : 1);
      position %= width;
    } else if (const auto* index = dyn_cast<ConstantInt>(step->getOperand(2))) {
      position = index->equalsInt(position) ? -1 : position;
    } else {
      passed.push_back(step->getOperand(2));
      position = position == component ? position : -1;
    }
  }
  if (position != component || !isOldValue(vector, store)) {
    return false;
  }
  subscripts.insert_range(passed);
  return true;
}

struct Component {
  Value* address;
  Align alignment;
};

/// A subscript that is out of range stays within the vector, as it does in a register.
Component componentOf(Builder& builder, Instruction& access, Value* index) {
  Type* type = getLoadStoreType(&access);
  const uint64_t bytes = type->getScalarSizeInBits() / 8;
  index =
      builder.CreateAnd(builder.CreateZExtOrTrunc(index, builder.getInt64Ty()), PowerOf2Ceil(componentsOf(type)) - 1);
  const auto* known = dyn_cast<ConstantInt>(index);
  return {builder.CreateInBoundsGEP(type->getScalarType(), getLoadStorePointerOperand(&access), index),
          commonAlignment(getLoadStoreAlignment(&access), bytes * (known ? known->getZExtValue() : 1))};
}

/// Also erases a volatile load that served only to be written back.
void eraseWithOldValue(StoreInst& store) {
  Value* vector = store.getValueOperand();
  const Value* pointer = store.getPointerOperand();
  store.eraseFromParent();
  while (isa<InsertElementInst, ShuffleVectorInst>(vector) && vector->use_empty()) {
    auto* step = cast<Instruction>(vector);
    vector = step->getOperand(0);
    step->eraseFromParent();
  }
  if (auto* load = dyn_cast<LoadInst>(vector); load && load->use_empty() && load->getPointerOperand() == pointer) {
    load->eraseFromParent();
  }
}

/// Takes the component from where it was put in, so that the old vector is not needed.
Value* emitComponent(Builder& builder, Value* vector, Value* index) {
  if (auto* insertion = dyn_cast<InsertElementInst>(vector); insertion && insertion->getOperand(2) == index) {
    return insertion->getOperand(1);
  }
  Value* found = simplifyExtractElementInst(vector, index, builder.GetInsertBlock()->getDataLayout());
  return found ? found : builder.CreateExtractElement(vector, index);
}

void narrowStore(StoreInst& store) {
  Builder builder(&store);
  Value* vector = store.getValueOperand();
  const unsigned components = componentsOf(vector->getType());
  SetVector<Value*> subscripts;
  SmallVector<Value*> assigned;
  for (const unsigned component : seq(components)) {
    if (!writesBack(store, int(component), subscripts)) {
      assigned.push_back(builder.getInt64(component));
    }
  }
  if (assigned.size() == components || (store.isVolatile() && isa<LoadInst>(vector))) {
    return;
  }
  for (Value* index : concat<Value* const>(assigned, subscripts)) {
    const Component part = componentOf(builder, store, index);
    builder.CreateAlignedStore(emitComponent(builder, vector, index), part.address, part.alignment, store.isVolatile());
  }
  eraseWithOldValue(store);
}

/// A subscript that differs among work-items is far cheaper in an address than in a register.
void narrowLoad(LoadInst& load) {
  auto* read = load.hasOneUse() ? dyn_cast<ExtractElementInst>(load.user_back()) : nullptr;
  if (!read || isa<Constant>(read->getIndexOperand()) || !isStillInMemoryAt(load, *read)) {
    return;
  }
  Builder builder(read);
  const Component part = componentOf(builder, load, read->getIndexOperand());
  replaceAndErase(read, builder.CreateAlignedLoad(read->getType(), part.address, part.alignment, load.isVolatile()));
  load.eraseFromParent();
}

}  // namespace

void narrowVectorAccesses(Function& function) {
  for (StoreInst* store : collect<StoreInst>(function)) {
    if (isSharedVectorAccess(*store)) {
      narrowStore(*store);
    }
  }
  for (LoadInst* load : collect<LoadInst>(function)) {
    if (isSharedVectorAccess(*load)) {
      narrowLoad(*load);
    }
  }
}

}  // namespace weft::compiler
