#include "compiler/spirv/fold_conversion.h"

#include <array>

#include "compiler/builtins/fold_conversion.h"
#include "compiler/ir/basics.h"

namespace weft::compiler::spirv {

using namespace llvm;

namespace {

RoundingMode roundingOf(const ConversionMode& mode, RoundingMode byDefault) {
  using enum RoundingMode;
  return mode.rounding ? std::array{NearestTiesToEven, TowardZero, TowardPositive, TowardNegative}.at(*mode.rounding)
                       : byDefault;
}

APSInt toInteger(const Constant& value, unsigned bits, const ConversionMode& mode) {
  if (const auto* real = dyn_cast<ConstantFP>(&value)) {
    APFloat whole = real->getValue();
    whole.roundToIntegral(roundingOf(mode, RoundingMode::TowardZero));
    APSInt saturated(bits, mode.isToUnsigned);
    bool isExact = false;
    whole.convertToInteger(saturated, RoundingMode::TowardZero, &isExact);
    return mode.saturates ? saturated : compiler::foldConversion(whole, bits, mode.isToUnsigned);
  }
  const APSInt number(cast<ConstantInt>(value).getValue(), mode.isFromUnsigned);
  const APSInt least = APSInt::getMinValue(bits, mode.isToUnsigned);
  const APSInt most = APSInt::getMaxValue(bits, mode.isToUnsigned);
  return mode.saturates && APSInt::compareValues(number, least) < 0  ? least
         : mode.saturates && APSInt::compareValues(number, most) > 0 ? most
                                                                     : number.extOrTrunc(bits);
}

APFloat toFloat(const Constant& value, const fltSemantics& format, const ConversionMode& mode) {
  const RoundingMode rounding = roundingOf(mode, RoundingMode::NearestTiesToEven);
  APFloat result(format);
  if (const auto* real = dyn_cast<ConstantFP>(&value)) {
    bool losesBits = false;
    (result = real->getValue()).convert(format, rounding, &losesBits);
  } else {
    result.convertFromAPInt(cast<ConstantInt>(value).getValue(), !mode.isFromUnsigned, rounding);
  }
  return result;
}

}  // namespace

Constant* foldConversion(Constant* value, llvm::Type* type, const ConversionMode& mode) {
  if (!value || isa<UndefValue>(value)) {
    return value ? Constant::getNullValue(type) : nullptr;
  }
  if (type->isVectorTy()) {
    const auto parts = map_to_vector(seq(componentsOf(type)), [&](unsigned component) {
      return foldConversion(value->getAggregateElement(component), type->getScalarType(), mode);
    });
    return is_contained(parts, nullptr) ? nullptr : ConstantVector::get(parts);
  }
  if (!isa<ConstantInt, ConstantFP>(value)) {
    return nullptr;
  }
  return type->isIntegerTy() ? ConstantInt::get(type, toInteger(*value, type->getIntegerBitWidth(), mode))
                             : ConstantFP::get(type, toFloat(*value, type->getFltSemantics(), mode));
}

}  // namespace weft::compiler::spirv
