#include "compiler/analysis/sub_group_runs.h"

#include "compiler/analysis/accesses.h"

namespace weft::compiler {

using namespace llvm;

bool readsRunForEachSubGroup(const Shapes& shapes, unsigned size) {
  SetVector<const Instruction*> sources;
  for (const BasicBlock* block : shapes.flow().blocks()) {
    for (const Instruction& each : *block) {
      if (isa<LoadInst>(each) && shapes.flow().loops().getLoopFor(block) &&
          patternOf(each, shapes) == Pattern::LikelyContiguous) {
        sources.insert(&each);
      }
    }
  }
  for (size_t next = 0; next < sources.size(); ++next) {
    const Instruction& source = *sources[next];
    if (source.getOpcode() == Instruction::LShr && shapes.of(source.getOperand(0)).lanes.amount == 1 &&
        periodOf(source, 1) == size) {
      return true;
    }
    for (const Value* operand : source.operands()) {
      if (const auto* instruction = dyn_cast<Instruction>(operand)) {
        sources.insert(instruction);
      }
    }
  }
  return false;
}

}  // namespace weft::compiler
