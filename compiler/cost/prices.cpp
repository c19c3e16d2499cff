#include "compiler/cost/prices.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <numeric>

#include "compiler/cost/lowering.h"
#include "compiler/cost/tables.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/subroutines.h"

namespace weft::compiler {

using namespace llvm;

namespace {

double ofScatteredLanes(const VectorAccess& access, Lowering lowering) {
  const bool stores = isa<StoreInst>(access.instruction);
  if (lowering != Lowering::EachLane) {
    return (stores ? 7 : lowering == Lowering::GatherWords ? 4 : 3.5) * access.lanes;
  }
  // Lanes a constant distance apart need no address of their own. Under a mask each has one.
  const bool isStrided = patternOf(access.instruction, access.shapes) == Pattern::Strided;
  return ((access.isMasked ? 4 : isStrided ? 2 : 3.5) + (stores ? 1 : 0)) * access.lanes;
}

/// What a run pays for tests and blends on a CPU that cannot mask it for nothing.
double ofMasking(const VectorAccess& access) {
  const bool isFree = isa<StoreInst>(access.instruction)
                          ? access.target.hasMaskRegisters
                          : access.target.canMaskAccess(access.instruction.getType()->getScalarSizeInBits());
  return access.isMasked && !isFree ? 8 : 0;
}

Cost ofAccess(const VectorAccess& access, double registers) {
  const double latency = isa<LoadInst>(access.instruction) ? 7 : 0;
  switch (const Lowering lowering = access.lowering()) {
    case Lowering::Scalar:
      return {1, latency};
    case Lowering::Run:
      return {registers + ofMasking(access), latency};
    case Lowering::ReversedRun:
      return {2 * registers + ofMasking(access), latency + 4};
    case Lowering::LikelyRun:
      return {6 * registers + ofMasking(access), latency};
    case Lowering::Table: {
      const Table table = *findTable(access.instruction, access.shapes, access.target);
      return {2.5 * registers * table.permutes, latency, 2.0 * table.bytes * 8 / access.target.vectorBits};
    }
    case Lowering::Window:
      return {14 * registers, latency + 10};
    case Lowering::Agreed:
      return {10 + registers, latency + 14};
    case Lowering::Interleaved:
      return {6 * registers, latency + 6};
    default: {
      const double operations =
          std::max(ofScatteredLanes(access, lowering == Lowering::PossibleRun ? access.scatteredLowering() : lowering),
                   2 * registers);
      // The result is there only once the last lane is. In a loop, lanes at a stride start an iteration ahead.
      const bool runsAhead = patternOf(access.instruction, access.shapes) == Pattern::Strided &&
                             access.shapes.flow().loopOf(access.instruction.getParent());
      return {operations, latency + 6 + (runsAhead ? 0 : operations / 2)};
    }
  }
}

double atomicOperations(const Instruction& atomic) { return isOneThreadsOwn(atomic) ? 6 : 60; }

Cost ofCall(const CallInst& call, unsigned lanes, double registers) {
  if (const Function* subroutine = subroutineCalledBy(&call)) {
    return {2.0 * operationsOf(*subroutine), 0};
  }
  if (isWordOperation(&call)) {
    return {registers, 3};
  }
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
  const Stride stride = shapes.of(&instruction).lanes;
  return instruction.getType()->isVoidTy() ? !isa<CallInst>(instruction) : stride.holdsInLow32Bits();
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
    case Instruction::Store: {
      // Masked code has a copy for when every lane is active, which runs about as often.
      const bool isPartial = shapes.divergence().isPartial(instruction.getParent());
      const Cost full = ofAccess({instruction, shapes, target, lanes, false}, registers);
      const Cost masked = isPartial ? ofAccess({instruction, shapes, target, lanes, true}, registers) : full;
      return {std::midpoint(full.operations, masked.operations), full.latency, full.sharedOperations};
    }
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
      return {20 * registers, 35};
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
  if (const Function* subroutine = subroutineCalledBy(&instruction)) {
    return operationsOf(*subroutine);
  }
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    return atomicOperations(instruction) / 2;
  }
  const bool isSlow = instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv ||
                      PatternMatch::match(&instruction, PatternMatch::m_Intrinsic<Intrinsic::sqrt>());
  return isSlow ? 8 : isa<PHINode, GetElementPtrInst, CastInst>(instruction) ? 0 : 1;
}

double scalarLatencyOf(const Instruction& instruction) {
  const bool isFloating = isa<FCmpInst, BinaryOperator, CallInst>(instruction) && isa<FPMathOperator>(instruction);
  return isa<LoadInst>(instruction) ? 5 : std::max(scalarOperationsOf(instruction), isFloating ? 3.0 : 0.0);
}

double frequencyOf(const BasicBlock* block, const Flow& flow) {
  double frequency = 1;
  for (const Loop* loop = flow.loopOf(block); loop; loop = loop->getParentLoop()) {
    frequency *= std::min(flow.mostTrips(loop).value_or(tuning::kUsualTrips), tuning::kMostWeightedTrips);
  }
  return frequency;
}

}  // namespace weft::compiler
