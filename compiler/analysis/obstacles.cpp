#include "compiler/analysis/obstacles.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/waiting.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The pairs that some operations return widen to pairs of vectors. No other structure does.
bool isWidenable(const Instruction& instruction, const Shapes& shapes) {
  auto varies = [&](const Value* value) {
    return value->getType()->isAggregateType() && !shapes.of(value).isUniform();
  };
  if (isa<ExtractValueInst>(instruction)) {
    return !varies(&instruction);
  }
  const auto* store = dyn_cast<StoreInst>(&instruction);
  if (store && getLoadStoreType(store)->isAggregateType() && !shapes.of(store->getPointerOperand()).isUniform()) {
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
  for (const BasicBlock* block : shapes.flow().blocks()) {
    if (!all_of(*block, [&](const Instruction& instruction) { return isWidenable(instruction, shapes); })) {
      return "a structure is handled as a whole";
    }
  }
  return nullptr;
}

}  // namespace weft::compiler
