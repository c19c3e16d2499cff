#include "compiler/entry/flush_denormals.h"

#include "compiler/target/floating_mode.h"

namespace weft::compiler {

using namespace llvm;

void flushDenormals(Kernel& kernel) {
  Function* inner = kernel.body;
  Function* entry = kernel.newFunction("", inner->getFunctionType()->params());
  entry->takeName(inner);
  entry->setLinkage(GlobalValue::ExternalLinkage);
  inner->setName("weft.flushing." + kernel.signature.name);
  inner->setLinkage(GlobalValue::InternalLinkage);

  Builder builder(BasicBlock::Create(entry->getContext(), "entry", entry));
  const FloatingMode& mode = floatingModeOf(kernel.module.getTargetTriple());
  Value* before = mode.read(builder);
  mode.write(builder, builder.CreateOr(before, mode.flushingBits));
  builder.CreateCall(inner, SmallVector<Value*>(make_pointer_range(entry->args())))->setIsNoInline();
  mode.write(builder, before);
  builder.CreateRetVoid();
  kernel.body = entry;
}

}  // namespace weft::compiler
