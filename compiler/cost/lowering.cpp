#include "compiler/cost/lowering.h"

#include "compiler/cost/tables.h"
#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr unsigned kWordBits = 32;

bool hasCloseLanes(const LoadInst& load, const Shapes& shapes) {
  const int64_t bits = load.getType()->getScalarSizeInBits();
  if (bits == 0 || bits % 8 != 0 || !load.isSimple()) {
    return false;
  }
  const int64_t strideBits = *shapes.of(load.getPointerOperand()).lanes.amount * 8;
  return strideBits > 0 && strideBits % bits == 0 && strideBits <= tuning::kWidestInterleaving * bits &&
         componentsOf(load.getType()) <= tuning::kWidestInterleaving;
}

}  // namespace

Lowering VectorAccess::lowering() const {
  const auto* load = dyn_cast<LoadInst>(&instruction);
  const Pattern pattern = patternOf(instruction, shapes);
  if (pattern > Pattern::Reversed && instruction.hasMetadata(kTable) && findTable(instruction, shapes, target)) {
    return Lowering::Table;
  }
  if (pattern > Pattern::Strided && instruction.hasMetadata(kAgreed)) {
    return Lowering::Agreed;
  }
  if ((pattern == Pattern::Scattered || (pattern == Pattern::Strided && isMasked)) && mayLieInWindow()) {
    return Lowering::Window;
  }
  switch (pattern) {
    case Pattern::Uniform:
      return Lowering::Scalar;
    case Pattern::Contiguous:
      return Lowering::Run;
    case Pattern::Reversed:
      return Lowering::ReversedRun;
    case Pattern::LikelyContiguous:
      return Lowering::LikelyRun;
    case Pattern::Strided:
      if (load && !isMasked) {
        return hasCloseLanes(*load, shapes) ? Lowering::Interleaved : Lowering::EachLane;
      }
      break;
    case Pattern::Scattered:
      // Indices from a table or a loop often run in order, and a test costs a fraction of a gather.
      if (load && mayRunInOrder(instruction, shapes)) {
        return Lowering::PossibleRun;
      }
  }
  return scatteredLowering();
}

bool VectorAccess::mayLieInWindow() const {
  return instruction.hasMetadata(kWindow) && lanes > tuning::kTooFewForTwoRuns &&
         lanes <= target.vectorBits / kWordBits && baseOfOffsets(getLoadStorePointerOperand(&instruction), shapes);
}

Lowering VectorAccess::scatteredLowering() const {
  Type* type = getLoadStoreType(&instruction);
  const DataLayout& layout = instruction.getDataLayout();
  const unsigned elementBits = layout.getTypeSizeInBits(type->getScalarType());
  const unsigned bits = layout.getTypeStoreSizeInBits(type);
  const bool isOneWord =
      !instruction.isAtomic() && (type->isVectorTy() ? elementBits % 8 == 0 && !type->isPtrOrPtrVectorTy() &&
                                                           (bits == kWordBits || bits == 2 * kWordBits)
                                                     : elementBits >= kWordBits);
  if (isa<StoreInst>(instruction)) {
    // A scatter is no quicker than its stores, but spares each the test of its lane.
    return target.hasMaskRegisters && isOneWord && isMasked ? Lowering::Gather : Lowering::EachLane;
  }
  const bool hasObject = baseOfOffsets(getLoadStorePointerOperand(&instruction), shapes) != nullptr;
  const bool hasShortOffsets = hasObject || patternOf(instruction, shapes) == Pattern::Strided;
  if (!target.gainsByGather(lanes,
                            std::max(isOneWord ? bits : elementBits, hasShortOffsets ? kWordBits : 2 * kWordBits))) {
    return Lowering::EachLane;
  }
  const bool fitsWord = bits <= kWordBits && elementBits % 8 == 0 && !instruction.isAtomic();
  return isOneWord ? Lowering::Gather : fitsWord && hasObject ? Lowering::GatherWords : Lowering::EachLane;
}

}  // namespace weft::compiler
