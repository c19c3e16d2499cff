#include "compiler/frontend/share_samplers.h"

namespace weft::compiler {

using namespace llvm;

namespace {

std::string symbolOf(StringRef name) { return "sampler_t " + name.str(); }

bool isSampler(const GlobalVariable& variable) {
  const auto* type = dyn_cast<TargetExtType>(variable.getValueType());
  return type && type->getName() == "spirv.Sampler";
}

}  // namespace

void exportSampler(Module& module, StringRef name, uint64_t bits) {
  Builder builder(module.getContext());
  auto* sampler = cast<Constant>(builder.CreateIntToPtr(builder.getInt64(bits), builder.getPtrTy(kConstant)));
  // Weak, because programs define their samplers in a header that each unit includes.
  GlobalAlias::create(builder.getInt8Ty(), kConstant, GlobalValue::WeakAnyLinkage, symbolOf(name), sampler, &module);
}

void importSamplers(Module& module) {
  for (GlobalVariable& declaration : make_early_inc_range(make_filter_range(module.globals(), isSampler))) {
    for (User* user : make_early_inc_range(declaration.users())) {
      if (auto* copy = dyn_cast<LoadInst>(user)) {
        replaceAndErase(copy, &declaration);
      }
    }
    const std::string symbol = symbolOf(declaration.getName());
    if (GlobalAlias* definition = module.getNamedAlias(symbol)) {
      declaration.replaceAllUsesWith(definition);
      declaration.eraseFromParent();
    } else {
      declaration.setName(symbol);
    }
  }
}

}  // namespace weft::compiler
