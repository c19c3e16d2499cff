#include "compiler/lower/extract_kernel.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Bitcode/BitcodeReader.h>

#include "compiler/error.h"
#include "compiler/frontend/share_constants.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/guard_statics.h"

namespace weft::compiler {

using namespace llvm;

namespace {

void throwIfUnreadable(llvm::Error error) {
  if (error) {
    throw Error(Error::Cause::Binary, "the program's code cannot be read: " + toString(std::move(error)));
  }
}

bool isProgramVariable(const GlobalValue& value) {
  const auto* variable = dyn_cast<GlobalVariable>(&value);
  return variable && (variable->getAddressSpace() == kGlobal || variable->hasAttribute(kSharedConstant));
}

void keepHostName(GlobalVariable& variable) {
  if (!variable.hasAttribute(kHostName) && !variable.isConstant() && variable.hasName()) {
    variable.addAttribute(kHostName, variable.getName());
  }
}

/// Opens the program with no function body read yet, and nothing external but its variables.
std::unique_ptr<Module> open(const Program& program, LLVMContext& context) {
  Expected<std::unique_ptr<Module>> module = getLazyBitcodeModule(MemoryBufferRef(program.bitcode, "program"), context);
  throwIfUnreadable(module.takeError());
  unsigned variables = 0;
  for (GlobalObject& object : (*module)->global_objects()) {
    object.setComdat(nullptr);
    if (isProgramVariable(object)) {
      markIfGuard(cast<GlobalVariable>(object));
      keepHostName(cast<GlobalVariable>(object));
      object.setName(kVariablePrefix + Twine(variables++));
      object.setLinkage(GlobalValue::ExternalLinkage);
      object.setVisibility(GlobalValue::DefaultVisibility);
      object.setDSOLocal(false);
    } else if (!object.isDeclaration()) {
      object.setLinkage(GlobalValue::InternalLinkage);
    }
  }
  return std::move(*module);
}

SetVector<Constant*> findReachable(Module& module) {
  SetVector<Constant*> reached;
  auto reachOperandsOf = [&](User& user) {
    for (Value* operand : user.operands()) {
      if (auto* constant = dyn_cast_or_null<Constant>(operand); constant && !isa<ConstantData>(constant)) {
        reached.insert(constant);
      }
    }
  };
  for (GlobalObject& object : module.global_objects()) {
    if (!object.isDeclarationForLinker() && !object.hasLocalLinkage()) {
      reached.insert(&object);
    }
  }
  for (Constant* constant : growing(reached)) {
    reachOperandsOf(*constant);
    if (auto* function = dyn_cast<Function>(constant)) {
      throwIfUnreadable(function->materialize());
      for_each(instructions(*function), reachOperandsOf);
    }
  }
  return reached;
}

}  // namespace

void eraseUnreachable(Module& module) {
  const SetVector<Constant*> reached = findReachable(module);
  SmallVector<GlobalValue*> unreached;
  for (GlobalValue& value : module.global_values()) {
    if (!reached.contains(&value)) {
      unreached.push_back(&value);
    }
  }
  for (GlobalValue* value : unreached) {
    if (auto* function = dyn_cast<Function>(value)) {
      function->deleteBody();
    }
  }
  throwIfUnreadable(module.materializeAll());
  for (GlobalValue* value : unreached) {
    value->replaceAllUsesWith(PoisonValue::get(value->getType()));
    value->eraseFromParent();
  }
}

void keepOnlyEntry(Kernel& kernel) {
  for (Function& function : kernel.module.getFunctionDefs()) {
    if (&function != kernel.body) {
      function.setLinkage(GlobalValue::InternalLinkage);
    }
    for (CallInst* question : callsTo(function, Primitive::LanesAgree)) {
      replaceAndErase(question, ConstantInt::getTrue(question->getType()));
    }
    for (CallInst* mark : callsTo(function, Primitive::Converge)) {
      mark->eraseFromParent();
    }
  }
  kernel.regions = {};
  eraseUnreachable(kernel.module);
}

std::unique_ptr<Module> extractKernel(const Program& program, StringRef name, LLVMContext& context) {
  std::unique_ptr<Module> module = open(program, context);
  Function* kernel = module->getFunction(name);
  if (!kernel || kernel->isDeclaration()) {
    throw Error(Error::Cause::Binary, "the program has no code for the kernel " + name.str());
  }
  kernel->setLinkage(GlobalValue::ExternalLinkage);
  for (GlobalVariable& variable : module->globals()) {
    if (isProgramVariable(variable) && variable.isConstant() && variable.hasInitializer()) {
      variable.setLinkage(GlobalValue::AvailableExternallyLinkage);
    } else if (isProgramVariable(variable)) {
      variable.setInitializer(nullptr);
    }
  }
  eraseUnreachable(*module);
  return module;
}

std::unique_ptr<Module> extractVariables(const Program& program, LLVMContext& context) {
  std::unique_ptr<Module> module = open(program, context);
  eraseUnreachable(*module);
  return module;
}

}  // namespace weft::compiler
