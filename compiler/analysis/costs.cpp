#include "compiler/analysis/costs.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/accesses.h"
#include "compiler/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

Cost ofAccess(const Instruction& access, const Shapes& shapes, unsigned lanes, double registers) {
  const double latency = isa<LoadInst>(access) ? 7 : 0;
  const bool isLaneByLaneUnderMask = shapes.divergence().isPartial(access.getParent()) &&
                                     (isa<StoreInst>(access) || getLoadStoreType(&access)->getScalarSizeInBits() < 32);
  switch (patternOf(access, shapes)) {
    case Pattern::Uniform:
      return {1, latency};
    case Pattern::Contiguous:
      return {registers, latency};
    case Pattern::Reversed:
      return {2 * registers, latency + 4};
    case Pattern::LikelyContiguous:
      return {6 * registers, latency};
    case Pattern::Strided:
      if (isLaneByLaneUnderMask) {
        return {5.0 * lanes, latency + 6};
      }
      return {isInterleaved(access, shapes) ? 6 * registers : std::max(2.0 * lanes, 2 * registers), latency + 6};
    case Pattern::Scattered:
      return {(isLaneByLaneUnderMask ? 7 : 3.5) * lanes, latency + 6};
  }
  return {};
}

double atomicOperations(const Instruction& atomic) {
  return atomic.getOperand(0)->getType()->getPointerAddressSpace() == kLocal ? 6 : 60;
}

Cost ofCall(const CallInst& call, unsigned lanes, double registers) {
  switch (call.getIntrinsicID()) {
    case Intrinsic::not_intrinsic:
      return primitiveOf(&call) ? Cost{3 * registers, 8}
                                : Cost{call.hasFnAttr(Attribute::Cold) ? 0.0 : 20.0 * lanes, 0};
    case Intrinsic::sqrt:
      return {12 * registers, 15};
    case Intrinsic::fptosi_sat:
    case Intrinsic::fptoui_sat:
      return {5 * registers, 8};
    case Intrinsic::canonicalize:
      return {};  // It runs beside the store that it is for, and nothing else waits for it.
    case Intrinsic::fabs:
    case Intrinsic::copysign:
      return {registers, 1};
    default:
      return {1.5 * registers, call.getType()->isFPOrFPVectorTy() ? 4.0 : 2.0};
  }
}

}  // namespace

bool staysScalar(const Instruction& instruction, const Shapes& shapes) {
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
    return shapes.of(store->getPointerOperand()).lanes.isUniform();
  }
  const Step step = shapes.of(&instruction).lanes;
  return instruction.getType()->isVoidTy() ? !isa<CallInst>(instruction) : step.holdsInLow32Bits();
}

unsigned registersFor(Type* type, unsigned lanes, const Target& target) {
  const unsigned bits = type->isPointerTy() ? 64 : type->getPrimitiveSizeInBits().getFixedValue();
  return std::max<unsigned>(divideCeil(bits * lanes, target.vectorBits), 1);
}

Cost costOf(const Instruction& instruction, const Shapes& shapes, unsigned lanes, const Target& target) {
  if (isa<PHINode, BitCastInst, FreezeInst, AddrSpaceCastInst, ExtractValueInst>(instruction) ||
      primitiveOf(&instruction) == Primitive::Converge) {
    return {};
  }
  if (staysScalar(instruction, shapes)) {
    // Address arithmetic mostly folds into the accesses, and the rest runs beside the vector units.
    return {instruction.mayReadOrWriteMemory() ? 1 : isa<GetElementPtrInst, CastInst>(instruction) ? 0.1 : 0.5, 1};
  }
  Type* type = isa<StoreInst, CmpInst>(instruction) ? instruction.getOperand(0)->getType() : instruction.getType();
  const double registers = registersFor(type, lanes, target);
  switch (instruction.getOpcode()) {
    case Instruction::Load:
    case Instruction::Store:
      return ofAccess(instruction, shapes, lanes, registers);
    case Instruction::AtomicRMW:
    case Instruction::AtomicCmpXchg:
      return {atomicOperations(instruction) * (shapes.of(instruction.getOperand(0)).isUniform() ? 1 : lanes), 0};
    case Instruction::Call:
      return ofCall(cast<CallInst>(instruction), lanes, registers);
    case Instruction::ExtractElement:
    case Instruction::InsertElement:
      return {2.0 * registersFor(type->getScalarType(), lanes, target), 3};
    case Instruction::FDiv:
      return {10 * registers, 11};
    case Instruction::SDiv:
    case Instruction::UDiv:
    case Instruction::SRem:
    case Instruction::URem:
      return {10 * registers, 15};
    case Instruction::FAdd:
    case Instruction::FSub:
    case Instruction::FMul:
    case Instruction::Mul:
      return {1.25 * registers, 3.5};
    default:
      return {registers, isa<CastInst, FCmpInst>(instruction) ? 3.0 : 1.0};
  }
}

double scalarOperationsOf(const Instruction& instruction) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    return atomicOperations(instruction) / 2;
  }
  const bool isSlow = instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv ||
                      PatternMatch::match(&instruction, PatternMatch::m_Intrinsic<Intrinsic::sqrt>());
  return isSlow ? 8 : isa<PHINode, GetElementPtrInst, CastInst>(instruction) ? 0 : 1;
}

double frequencyOf(const BasicBlock* block, const Flow& flow) {
  constexpr unsigned kUsualTrips = 32;
  double frequency = 1;
  for (const Loop* loop = flow.loopOf(block); loop; loop = loop->getParentLoop()) {
    frequency *= std::min(flow.mostTrips(loop).value_or(kUsualTrips), 8 * kUsualTrips);
  }
  return frequency;
}

}  // namespace weft::compiler
