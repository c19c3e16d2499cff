#include "compiler/frontend/call_graph.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/builtins/link_builtins.h"
#include "compiler/error.h"
#include "compiler/ir/basics.h"

namespace weft::compiler {
namespace {

using namespace llvm;

std::string quoted(const GlobalValue& value) {
  StringRef name = value.getName();
  name.consume_front(kKernelBodyPrefix);
  return "'" + demangle(name) + "'";
}

[[noreturn]] void refuse(const std::string& reason) { throw Error(Error::Cause::Program, "error: " + reason + "\n"); }

void addVariables(const Constant& constant, Reach& reach) {
  if (const auto* variable = dyn_cast<GlobalVariable>(&constant)) {
    if (variable->getAddressSpace() == kLocal) {
      reach.localVariables.insert(variable);
    }
  } else if (!isa<GlobalValue>(constant)) {
    for (const Value* part : constant.operands()) {
      addVariables(*cast<Constant>(part), reach);
    }
  }
}

}  // namespace

Reach CallGraph::reach(const Function& function) {
  if (const auto found = known_.find(&function); found != known_.end()) {
    return found->second;
  }
  checkDefined(function);
  checkNotRecursive(function);
  callers_.push_back(&function);
  Reach result = explore(function);
  callers_.pop_back();
  known_[&function] = result;
  return result;
}

Reach CallGraph::explore(const Function& function) {
  Reach result;
  result.prints = function.isDeclaration() && function.getName() == "printf";
  uint64_t ownBytes = 0;
  for (const Instruction& instruction : instructions(function)) {
    if (const auto* slot = dyn_cast<AllocaInst>(&instruction)) {
      const std::optional<TypeSize> size = slot->getAllocationSize(function.getDataLayout());
      if (!size) {
        refuse(quoted(function) + " allocates private memory of a size that is not constant");
      }
      ownBytes = SaturatingAdd(alignTo(ownBytes, slot->getAlign()), size->getFixedValue());
    } else if (const auto* call = dyn_cast<CallBase>(&instruction)) {
      const auto* callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
      if (!callee) {
        refuse(quoted(function) + " uses inline assembly, which Weft does not support");
      }
      const Reach inner = reach(*callee);
      if (callee->getFunctionType() != call->getFunctionType()) {
        refuse(quoted(function) + " calls " + quoted(*callee) + " with types other than those of its definition");
      }
      result.localVariables.insert_range(inner.localVariables);
      result.privateBytes = std::max(result.privateBytes, inner.privateBytes);
      result.prints |= inner.prints;
    }
    for (const Value* operand : instruction.operands()) {
      if (const auto* constant = dyn_cast<Constant>(operand)) {
        addVariables(*constant, result);
      }
    }
  }
  result.privateBytes = SaturatingAdd(result.privateBytes, ownBytes);
  return result;
}

void CallGraph::checkDefined(const Function& function) const {
  if (function.isDeclaration() && function.getIntrinsicID() == Intrinsic::not_intrinsic && !isBuiltin(function)) {
    refuse("undefined function " + quoted(function) + ", called from " + quoted(*callers_.back()));
  }
}

void CallGraph::checkNotRecursive(const Function& function) const {
  const auto start = find(callers_, &function);
  if (start == callers_.end()) {
    return;
  }
  std::string cycle;
  for (const Function* caller : make_range(start, callers_.end())) {
    cycle += quoted(*caller) + " calls ";
  }
  refuse("OpenCL C does not allow recursion, and this cannot be made a loop: " + cycle + quoted(function));
}

}  // namespace weft::compiler
