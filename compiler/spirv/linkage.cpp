#include "compiler/spirv/linkage.h"

#include <llvm/IR/Verifier.h>

#include "compiler/builtins/failure.h"
#include "compiler/builtins/link_builtins.h"
#include "compiler/builtins/prototype.h"
#include "compiler/spirv/builtin_calls.h"
#include "compiler/spirv/finish_module.h"

namespace weft::compiler::spirv {
namespace {

using llvm::StringRef;

/// LLVM, the built-in library and the compiler's passes give these a meaning.
bool isReserved(StringRef name) {
  return name.empty() || name == "printf" || name.starts_with("llvm.") || name.starts_with("weft.") ||
         name.starts_with("__weft") || name.contains('(') || name.contains('\1');
}

bool matches(const Prototype::Parameter& parameter, llvm::Type* type) {
  StringRef element = parameter.element;
  if (parameter.isPointer || element.starts_with("ocl_")) {
    return type->isPointerTy();
  }
  if (!parameter.isNumeric()) {
    return type->isIntegerTy(32);  // An enumeration, such as `memory_order`.
  }
  element.consume_front("unsigned ");
  return isOf(type, kNumbers) && widthOf(type) == parameter.width &&
         openClName(type->getScalarType(), false) == element;
}

bool hasRightParameters(const Prototype& prototype, const Function& declaration) {
  if (prototype.name == kAssertionName) {
    return declaration.arg_size() == kAssertionArguments &&
           llvm::all_of(declaration.getFunctionType()->params(), [](llvm::Type* type) { return type->isIntOrPtrTy(); });
  }
  if (!declaration.getName().starts_with("_Z")) {
    return declaration.arg_size() == 1;
  }
  return declaration.arg_size() == prototype.parameters.size() &&
         llvm::all_of(declaration.args(), [&](const llvm::Argument& parameter) {
           return matches(prototype.parameters[parameter.getArgNo()], parameter.getType());
         });
}

/// A mangled name says nothing of the result. This much makes it safe to expand a call.
bool hasRightKindOfResult(StringRef name, const Function& declaration) {
  llvm::Type* result = declaration.getReturnType();
  const auto mentions = [&](std::initializer_list<StringRef> words) {
    return llvm::any_of(words, [&](StringRef word) { return name.contains(word); });
  };
  if (name.starts_with("ndrange_")) {
    return false;  // It would have a place for its result among its parameters.
  }
  if (mentions({"__to_", "__translate_", "async_"})) {
    return result->isPointerTy();
  }
  if (mentions({"store", "write_image", "block_write", "barrier", "mem_fence", "item_fence", "prefetch", "wait_",
                "_init", "_clear", "assert_fail"})) {
    return result->isVoidTy();
  }
  if (mentions({"compare_exchange", "test_and_set"})) {
    return result->isIntegerTy();
  }
  if (name.ends_with("_inc") || name.ends_with("_dec")) {
    return result->isIntegerTy(32) || result->isIntegerTy(64);
  }
  const bool needsVector = name.starts_with("shuffle") || isCalledByComponent(declaration);
  return isOf(result, kNumbers) && (result->isVectorTy() || !needsVector);
}

bool expandsToValidCode(const Function& declaration) {
  llvm::Module trial("trial", declaration.getContext());
  trial.setTargetTriple(declaration.getParent()->getTargetTriple());
  trial.setDataLayout(declaration.getDataLayout());
  llvm::FunctionType* type = declaration.getFunctionType();
  Function* caller = Function::Create(type, Function::ExternalLinkage, "caller", trial);
  Builder builder(BasicBlock::Create(trial.getContext(), "", caller));
  const SmallVector<Value*> arguments(llvm::make_pointer_range(caller->args()));
  Value* result = builder.CreateCall(trial.getOrInsertFunction(declaration.getName(), type), arguments);
  builder.CreateRet(type->getReturnType()->isVoidTy() ? nullptr : result);
  linkBuiltins(trial);
  return !llvm::verifyModule(trial);
}

}  // namespace

void claimName(Reader& reader, llvm::GlobalValue& symbol, StringRef name) {
  reader.require(!isReserved(name), "the name '" + name + "' is reserved");
  llvm::GlobalValue* holder = reader.module.getNamedValue(name);
  reader.require(!holder || holder->hasLocalLinkage(), "the name '" + name + "' is given twice");
  if (holder) {
    holder->setName(name + ".internal");
  }
  symbol.setName(name);
}

void settleLinkage(Reader& reader, llvm::GlobalValue& symbol, bool isDefinition) {
  const Id id = reader.instruction().result;
  const Instruction* linkage = reader.annotations.find(id, spv::DecorationLinkageAttributes);
  const bool isImport = linkage && (*linkage)[3] == spv::LinkageTypeImport;
  reader.require(isDefinition != isImport,
                 isImport ? "this is both imported and defined" : "this is neither defined nor imported");
  if (!linkage) {
    symbol.setLinkage(llvm::GlobalValue::InternalLinkage);
    const StringRef name = reader.annotations.name(id);
    symbol.setName(isReserved(name) ? "%" + llvm::Twine(id) : name);
    return;
  }
  // Clang and the translator export the functions that they make of LLVM's intrinsics, from each module that has one.
  const bool mayRecur = (*linkage)[3] == spv::LinkageTypeLinkOnceODR || linkage->text(2).starts_with("spirv.llvm_");
  symbol.setLinkage(mayRecur && isDefinition ? llvm::GlobalValue::WeakODRLinkage : llvm::GlobalValue::ExternalLinkage);
  if (llvm::GlobalValue* first = reader.module.getNamedValue(linkage->text(2));
      isImport && first && !first->hasLocalLinkage() && first->getType() == symbol.getType() &&
      first->getValueType() == symbol.getValueType()) {
    return markAsSameAs(llvm::cast<llvm::GlobalObject>(symbol), *first);
  }
  claimName(reader, symbol, linkage->text(2));
}

void checkImportedBuiltin(Reader& reader, const Function& declaration) {
  if (!isBuiltin(declaration)) {
    return;
  }
  const Prototype prototype = Prototype::of(declaration.getName());
  reader.require(hasRightParameters(prototype, declaration) && hasRightKindOfResult(prototype.name, declaration) &&
                     expandsToValidCode(declaration),
                 "this does not have the type of the built-in function " + prototype.key());
}

}  // namespace weft::compiler::spirv
