#include "compiler/spirv/finish_module.h"

namespace weft::compiler::spirv {

using namespace llvm;

namespace {

constexpr StringLiteral kSameAs = "weft.same_as";

void copyOnEntry(llvm::Argument& parameter) {
  Function& function = *parameter.getParent();
  Builder builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  AllocaInst* copy = newVariable(builder, parameter.getParamByRefType());
  copy->setAlignment(parameter.getParamAlign().valueOrOne());
  parameter.replaceAllUsesWith(builder.CreateAddrSpaceCast(copy, parameter.getType()));
  builder.CreateMemCpy(copy, copy->getAlign(), &parameter, Align(1),
                       *copy->getAllocationSize(function.getDataLayout()));
}

}  // namespace

void markAsSameAs(GlobalObject& again, GlobalValue& first) {
  again.setMetadata(kSameAs, MDNode::get(again.getContext(), ConstantAsMetadata::get(&first)));
}

void markAsCopied(llvm::Argument& parameter, llvm::Type* type, Align alignment) {
  parameter.addAttr(Attribute::getWithByRefType(parameter.getContext(), type));
  parameter.addAttr(Attribute::getWithAlignment(parameter.getContext(), alignment));
}

void finishModule(Module& module) {
  for (GlobalObject* object : to_vector(make_pointer_range(module.global_objects()))) {
    if (const MDNode* first = object->getMetadata(kSameAs)) {
      object->replaceAllUsesWith(mdconst::extract<GlobalValue>(first->getOperand(0)));
      object->eraseFromParent();
    }
  }
  for (Function& function : module.getFunctionDefs()) {
    for (llvm::Argument& parameter : function.args()) {
      if (parameter.hasByRefAttr()) {
        copyOnEntry(parameter);
      }
    }
  }
}

}  // namespace weft::compiler::spirv
