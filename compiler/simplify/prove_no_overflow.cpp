#include "compiler/simplify/prove_no_overflow.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include "compiler/analysis/loop_facts.h"

namespace weft::compiler {

using namespace llvm;

void proveNoOverflow(Function& function) {
  LoopFacts facts(function);
  ScalarEvolution& evolution = facts.evolution;
  // Outside loops, folding finds as much by itself.
  if (facts.loops.empty()) {
    return;
  }
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    for (Instruction& operation : make_filter_range(*block, IsaPred<OverflowingBinaryOperator>)) {
      if (operation.hasNoSignedWrap() || !operation.getType()->isIntegerTy() || !facts.loops.getLoopFor(block)) {
        continue;
      }
      const SCEV* left = evolution.getSCEV(operation.getOperand(0));
      const SCEV* right = evolution.getSCEV(operation.getOperand(1));
      const auto* shift = operation.getOpcode() == Instruction::Shl ? dyn_cast<SCEVConstant>(right) : nullptr;
      const unsigned bits = operation.getType()->getIntegerBitWidth();
      if (shift && shift->getAPInt().ult(bits - 1)) {
        right = evolution.getConstant(APInt::getOneBitSet(bits, shift->getAPInt().getZExtValue()));
      } else if (operation.getOpcode() == Instruction::Shl) {
        continue;
      }
      const auto opcode = shift ? Instruction::Mul : cast<BinaryOperator>(operation).getOpcode();
      const bool staysInRange = ConstantRange::makeGuaranteedNoWrapRegion(opcode, evolution.getSignedRange(right),
                                                                          OverflowingBinaryOperator::NoSignedWrap)
                                    .contains(evolution.getSignedRange(left));
      // The search through a loop's conditions is slow, and finds little but for its induction variables.
      const bool isInduction = isa<SCEVAddRecExpr>(left) && isa<PHINode>(operation.getOperand(0));
      if (staysInRange ||
          (isInduction && evolution.willNotOverflow(opcode, /*Signed=*/true, left, right, &operation))) {
        operation.setHasNoSignedWrap();
      }
    }
  }
}

}  // namespace weft::compiler
