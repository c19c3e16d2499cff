#include "compiler/analysis/accesses.h"

#include <llvm/Analysis/ValueTracking.h>

namespace weft::compiler {

using namespace llvm;

namespace {

/// Keeps a whole bundle far within the reach of a 32-bit offset.
constexpr uint64_t kLongestWrappingStride = 1 << 22;

}  // namespace

Value* anchorOf(const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  if (objects.size() != 1) {
    return nullptr;
  }
  auto* object = const_cast<Value*>(objects.front());
  if (const auto* argument = dyn_cast<llvm::Argument>(object)) {
    return argument->hasAttribute(kBounded) ? object : nullptr;
  }
  return isa<GlobalVariable>(object) ? object : nullptr;
}

bool keepsStride(const Value* pointer, const Step& step) {
  return step.isExact() ||
         (step.holdsInLow32Bits() && AbsoluteValue(*step.stride) <= kLongestWrappingStride && anchorOf(pointer));
}

bool mayConflict(const Instruction& first, const Instruction& second) {
  if (!(first.mayWriteToMemory() && second.mayReadOrWriteMemory()) &&
      !(second.mayWriteToMemory() && first.mayReadOrWriteMemory())) {
    return false;
  }
  if (first.hasMetadata(kItemArray) || second.hasMetadata(kItemArray)) {
    return first.getMetadata(kItemArray) == second.getMetadata(kItemArray);
  }
  const MDNode* touched = first.getMetadata(LLVMContext::MD_alias_scope);
  const MDNode* apart = second.getMetadata(LLVMContext::MD_noalias);
  return !touched || !apart || first.isAtomic() || second.isAtomic() ||
         any_of(touched->operands(),
                [&](const MDOperand& scope) { return !is_contained(apart->operands(), scope.get()); });
}

Pattern patternOf(const Instruction& access, const Shapes& shapes) {
  const Value* pointer = getLoadStorePointerOperand(&access);
  const Step step = shapes.of(pointer).lanes;
  if (step.isUniform()) {
    return Pattern::Uniform;
  }
  Type* type = getLoadStoreType(&access);
  const DataLayout& layout = access.getDataLayout();
  const int64_t bytes = layout.getTypeStoreSize(type);
  // A vector of such elements has the layout of an array of them.
  const bool packs = layout.typeSizeEqualsStoreSize(type->getScalarType()) && !access.isAtomic();
  if (!keepsStride(pointer, step)) {
    return packs && step.stride == bytes ? Pattern::LikelyContiguous : Pattern::Scattered;
  }
  if (packs && step.stride == bytes) {
    return Pattern::Contiguous;
  }
  return packs && step.stride == -bytes && !type->isVectorTy() ? Pattern::Reversed : Pattern::Strided;
}

bool isInterleaved(const Instruction& access, const Shapes& shapes) {
  constexpr int64_t kWidestStride = 4;
  const auto* load = dyn_cast<LoadInst>(&access);
  const int64_t bits = load ? load->getType()->getScalarSizeInBits() : 0;
  if (bits == 0 || bits % 8 != 0 || !load->isSimple()) {
    return false;
  }
  const int64_t strideBits = *shapes.of(load->getPointerOperand()).lanes.stride * 8;
  return strideBits > 0 && strideBits % bits == 0 && strideBits <= kWidestStride * bits &&
         componentsOf(load->getType()) <= kWidestStride;
}

}  // namespace weft::compiler
