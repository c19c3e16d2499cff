#include "compiler/frontend/share_constants.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/ir/basics.h"

namespace weft::compiler {
namespace {

using namespace llvm;

bool holdsConstantAddress(const Type* type) {
  return type->isPointerTy() ? type->getPointerAddressSpace() == kConstant
                             : any_of(type->subtypes(), holdsConstantAddress);
}

bool isPointerVariable(const Value* place) {
  const auto* variable = dyn_cast<AllocaInst>(place);
  return variable && variable->getAllocatedType()->isPointerTy() && isAllocaPromotable(variable);
}

/// Events and samplers have the type of such an address, and come from built-ins.
bool mayBeConstantAddress(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  const bool isFromBuiltin = call && call->getCalledFunction() && call->getCalledFunction()->isDeclaration();
  return holdsConstantAddress(value->getType()) && !isFromBuiltin && !isa<ConstantPointerNull>(value);
}

/// A variable of its own keeps an address no longer than a launch, but a structure may be copied anywhere.
bool mayKeepConstantAddress(const Instruction& instruction) {
  const auto* store = dyn_cast<StoreInst>(&instruction);
  return (store ? !isPointerVariable(store->getPointerOperand()) : isa<PtrToIntInst>(instruction)) &&
         mayBeConstantAddress(instruction.getOperand(0));
}

/// Whether `constant` becomes a number, or part of another's initial value.
bool isKeptByConstants(const Constant& constant) {
  return any_of(constant.users(), [](const User* user) {
    return isa<GlobalVariable, PtrToIntOperator>(user) ||
           (isa<Constant>(user) && isKeptByConstants(*cast<Constant>(user)));
  });
}

}  // namespace

void shareConstants(Module& module) {
  const auto constants = make_filter_range(module.globals(), [](const GlobalVariable& variable) {
    return variable.getAddressSpace() == kConstant && variable.hasInitializer();
  });
  if (any_of(constants, isKeptByConstants) ||
      any_of(module, [](Function& function) { return any_of(instructions(function), mayKeepConstantAddress); })) {
    for (GlobalVariable& constant : constants) {
      constant.addAttribute(kSharedConstant);
    }
  }
}

}  // namespace weft::compiler
