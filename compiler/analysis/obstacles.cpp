#include "compiler/analysis/obstacles.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/waiting.h"
#include "compiler/ir/subroutines.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The pairs that some operations return widen to pairs of vectors. No other structure does.
/// Without shapes, everything is taken to vary.
bool isWidenable(const Instruction& instruction, const Shapes* shapes) {
  const auto isUniform = [&](const Value* value) {
    return shapes ? shapes->of(value).isUniform() : isa<Constant>(value);
  };
  auto varies = [&](const Value* value) {
    return value->getType()->isAggregateType() && (!isUniform(value) || callsSubroutine(instruction));
  };
  if (isa<ExtractValueInst>(instruction)) {
    return !varies(&instruction);
  }
  const auto* store = dyn_cast<StoreInst>(&instruction);
  if (store && getLoadStoreType(store)->isAggregateType() && !isUniform(store->getPointerOperand())) {
    return false;
  }
  return (!varies(&instruction) || isa<IntrinsicInst, AtomicCmpXchgInst>(instruction)) &&
         none_of(instruction.operands(), varies);
}

}  // namespace

const char* findObstacle(const Shapes& shapes) {
  if (waitsForOthers(shapes.flow())) {
    return "a loop waits for another work-item";
  }
  const Function* region = shapes.flow().root().block->getParent();
  SetVector<const Function*> functions;
  functions.insert(region);
  for (const Function* function : growing(functions)) {
    for (const Instruction& instruction : instructions(function)) {
      if (!isWidenable(instruction, function == region ? &shapes : nullptr)) {
        return "a structure is handled as a whole";
      }
      if (const Function* callee = subroutineCalledBy(&instruction)) {
        functions.insert(callee);
      }
    }
  }
  return nullptr;
}

}  // namespace weft::compiler
