#include "compiler/frontend/share_samplers.h"

namespace weft::compiler {

using namespace llvm;

namespace {

GlobalVariable& bitsOf(Module& module, StringRef name) {
  const std::string symbol = "sampler_t " + name.str();
  Type* type = Type::getInt32Ty(module.getContext());
  return *module.getOrInsertGlobal(symbol, type, [&] {
    return new GlobalVariable(module, type, /*isConstant=*/true, GlobalValue::ExternalLinkage, nullptr, symbol, nullptr,
                              GlobalValue::NotThreadLocal, kConstant);
  });
}

bool isSampler(const GlobalVariable& variable) {
  const auto* type = dyn_cast<TargetExtType>(variable.getValueType());
  return type && type->getName() == "spirv.Sampler";
}

Value* makeSampler(GlobalVariable& declaration, Instruction* before) {
  Module& module = *declaration.getParent();
  Builder builder(before);
  return builder.CreateCall(
      module.getOrInsertFunction("__translate_sampler_initializer", declaration.getValueType(), builder.getInt32Ty()),
      builder.CreateLoad(builder.getInt32Ty(), &bitsOf(module, declaration.getName())));
}

}  // namespace

void exportSampler(Module& module, StringRef name, uint32_t bits, bool isExternal) {
  GlobalVariable& variable = bitsOf(module, name);
  variable.setInitializer(ConstantInt::get(variable.getValueType(), bits));
  // Programs define their samplers in a header that each unit includes.
  variable.setLinkage(isExternal ? GlobalValue::WeakAnyLinkage : GlobalValue::InternalLinkage);
}

void importSamplers(Module& module) {
  for (GlobalVariable& declaration : make_filter_range(module.globals(), isSampler)) {
    // Clang loads one to copy it, but casts its address to pass it.
    for (User* user : make_early_inc_range(declaration.users())) {
      if (auto* copy = dyn_cast<LoadInst>(user)) {
        replaceAndErase(copy, makeSampler(declaration, copy));
      } else if (user->getType() == declaration.getValueType()) {
        for (Use& use : make_early_inc_range(user->uses())) {
          use.set(makeSampler(declaration, cast<Instruction>(use.getUser())));
        }
      }
    }
    declaration.removeDeadConstantUsers();
  }
}

}  // namespace weft::compiler
