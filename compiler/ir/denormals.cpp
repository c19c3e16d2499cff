#include "compiler/ir/denormals.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr StringLiteral kFlag = "weft.flushes_denormals";

}  // namespace

void setFlushesDenormals(Module& module) { module.setModuleFlag(Module::Min, kFlag, uint32_t{1}); }

bool flushesDenormals(const Module& module) {
  const auto* flag = mdconst::extract_or_null<ConstantInt>(module.getModuleFlag(kFlag));
  return flag && flag->isOne();
}

void assumeFlushing(Function& function) {
  function.addFnAttr("denormal-fp-math", DenormalMode::getPreserveSign().str());
}

Value* emitFlushed(Builder& builder, Value* value) {
  Type* type = value->getType();
  if (type->getScalarType()->isHalfTy()) {
    return value;
  }
  const unsigned width = type->getScalarSizeInBits();
  Value* bits = builder.CreateBitCast(value, type->getWithNewType(builder.getIntNTy(width)));
  const APInt exponent = APFloat::getInf(type->getScalarType()->getFltSemantics()).bitcastToAPInt();
  Value* isTiny = builder.CreateIsNull(builder.CreateAnd(bits, exponent));
  return builder.CreateBitCast(builder.CreateSelect(isTiny, builder.CreateAnd(bits, APInt::getSignMask(width)), bits),
                               type);
}

}  // namespace weft::compiler
