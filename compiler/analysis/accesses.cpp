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

}  // namespace weft::compiler
