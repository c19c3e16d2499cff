// convert_<type>[_sat][_<rounding>]

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

#include "compiler/builtins/builtin_call.h"
#include "compiler/builtins/fold_conversion.h"
#include "compiler/ir/canonicalise_nans.h"

namespace weft::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

// Without `_sat`, a number on its way to a `char` or a `short` is brought within these bounds, and then wraps. Both
// wrap to zero.
constexpr double kLeastWrapped = -0x1p31;
constexpr double kGreatestWrapped = 0x1p31 - 0x1p16;

struct Conversion {
  bool isFromSigned;
  bool isToSigned;
  bool saturates;
  Rounding rounding;
};

Type* bitsType(Type* type) {
  return type->getWithNewType(Type::getIntNTy(type->getContext(), type->getScalarSizeInBits()));
}

/// Moves a result that was rounded to nearest by one step, where `rounding` would have gone the other way.
Value* redirect(IRBuilder<>& builder, Value* nearest, Value* isTooHigh, Value* isTooLow, Rounding rounding) {
  Value* bits = builder.CreateBitCast(nearest, bitsType(nearest->getType()));
  Value* isNegative = builder.CreateIsNeg(bits);
  Value* step = nullptr;
  if (rounding == Rounding::TowardZero) {
    step = builder.CreateSExt(builder.CreateSelect(isNegative, isTooLow, isTooHigh), bits->getType());
  } else {
    const bool isUp = rounding == Rounding::Up;
    Value* forPositive = builder.CreateIntCast(isUp ? isTooLow : isTooHigh, bits->getType(), /*isSigned=*/!isUp);
    step = builder.CreateSelect(isNegative, builder.CreateNeg(forPositive), forPositive);
  }
  return builder.CreateBitCast(builder.CreateAdd(bits, step), nearest->getType());
}

bool isDirected(Rounding rounding) { return rounding != Rounding::Default && rounding != Rounding::ToNearest; }

Value* doubleToHalf(IRBuilder<>& builder, Value* value, Type* type, Rounding rounding);

Value* floatToFloat(IRBuilder<>& builder, Value* value, Type* type, Rounding rounding) {
  const unsigned fromBits = value->getType()->getScalarSizeInBits();
  const unsigned toBits = type->getScalarSizeInBits();
  if (fromBits == 64 && toBits == 16) {
    return doubleToHalf(builder, value, type, rounding);
  }
  Value* nearest = builder.CreateFPCast(value, type);
  if (fromBits <= toBits || !isDirected(rounding)) {
    return nearest;
  }
  Value* back = builder.CreateFPExt(nearest, value->getType());
  return redirect(builder, nearest, builder.CreateFCmpOGT(back, value), builder.CreateFCmpOLT(back, value), rounding);
}

/// No CPU of interest narrows double to half. Going through float is exact if an inexact float is made odd.
Value* doubleToHalf(IRBuilder<>& builder, Value* value, Type* type, Rounding rounding) {
  Type* floatType = type->getWithNewType(builder.getFloatTy());
  Value* truncated = floatToFloat(builder, value, floatType, Rounding::TowardZero);
  Value* isInexact = builder.CreateFCmpONE(builder.CreateFPExt(truncated, value->getType()), value);
  Value* bits = builder.CreateBitCast(truncated, bitsType(floatType));
  Value* odd = builder.CreateOr(bits, builder.CreateZExt(isInexact, bits->getType()));
  return floatToFloat(builder, builder.CreateBitCast(odd, floatType), type, rounding);
}

Value* saturateToInteger(IRBuilder<>& builder, Value* value, Type* type, bool isSigned) {
  return builder.CreateIntrinsic(type, isSigned ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, {value});
}

Value* integerToInteger(IRBuilder<>& builder, Value* value, Type* type, const Conversion& conversion) {
  const unsigned fromBits = value->getType()->getScalarSizeInBits();
  const unsigned toBits = type->getScalarSizeInBits();
  const auto bound = [&](Intrinsic::ID intrinsic, const APInt& limit) {
    value = builder.CreateBinaryIntrinsic(intrinsic, value, ConstantInt::get(value->getType(), limit));
  };
  if (conversion.saturates && conversion.isFromSigned && !conversion.isToSigned) {
    bound(Intrinsic::smax, APInt::getZero(fromBits));
  } else if (conversion.saturates && conversion.isFromSigned && toBits < fromBits) {
    bound(Intrinsic::smax, APInt::getSignedMinValue(toBits).sext(fromBits));
  }
  const unsigned toMagnitudeBits = toBits - unsigned(conversion.isToSigned);
  if (conversion.saturates && toMagnitudeBits < fromBits - unsigned(conversion.isFromSigned)) {
    bound(conversion.isFromSigned ? Intrinsic::smin : Intrinsic::umin, APInt::getLowBitsSet(fromBits, toMagnitudeBits));
  }
  return builder.CreateIntCast(value, type, conversion.isFromSigned);
}

/// Narrow results are clamped while they are still floating-point numbers, which is what vector units are good at.
Value* floatToNarrowInteger(IRBuilder<>& builder, Value* value, Type* type, const Conversion& conversion) {
  double low = kLeastWrapped;
  double high = kGreatestWrapped;
  if (conversion.saturates) {
    const double range = std::ldexp(1, int(type->getScalarSizeInBits() - unsigned(conversion.isToSigned)));
    low = conversion.isToSigned ? -range : 0;
    high = range - 1;
  }
  if (conversion.saturates && conversion.isToSigned) {
    value = builder.CreateSelect(builder.CreateFCmpORD(value, value), value, ConstantFP::getZero(value->getType()));
  }
  Value* lowest = ConstantFP::get(value->getType(), low);
  Value* highest = ConstantFP::get(value->getType(), high);
  value = builder.CreateSelect(builder.CreateFCmpOGT(value, lowest), value, lowest);
  value = builder.CreateSelect(builder.CreateFCmpOLT(value, highest), value, highest);
  return builder.CreateTrunc(builder.CreateFPToSI(value, type->getWithNewBitWidth(32)), type);
}

Value* floatToInteger(IRBuilder<>& builder, Value* value, Type* type, const Conversion& conversion) {
  if (value->getType()->getScalarType()->isHalfTy()) {
    value = builder.CreateFPExt(value, type->getWithNewType(builder.getFloatTy()));
  }
  if (conversion.rounding == Rounding::ToNearest) {
    value = builder.CreateUnaryIntrinsic(Intrinsic::roundeven, value);
  } else if (conversion.rounding == Rounding::Up || conversion.rounding == Rounding::Down) {
    value =
        builder.CreateUnaryIntrinsic(conversion.rounding == Rounding::Up ? Intrinsic::ceil : Intrinsic::floor, value);
  }
  // Without `_sat` any result is allowed out of range, but it must not change once a variant knows the value.
  return type->getScalarSizeInBits() < 32 ? floatToNarrowInteger(builder, value, type, conversion)
                                          : saturateToInteger(builder, value, type, conversion.isToSigned);
}

Value* integerToFloat(IRBuilder<>& builder, Value* value, Type* type, const Conversion& conversion) {
  const bool isSigned = conversion.isFromSigned;
  if (type->getScalarType()->isHalfTy()) {
    // An integer that float would round is far beyond the range of half.
    Value* wide = integerToFloat(builder, value, type->getWithNewType(builder.getFloatTy()), {isSigned});
    return floatToFloat(builder, wide, type, conversion.rounding);
  }
  Value* nearest = isSigned ? builder.CreateSIToFP(value, type) : builder.CreateUIToFP(value, type);
  const int magnitudeBits = int(value->getType()->getScalarSizeInBits()) - int(isSigned);
  if (!isDirected(conversion.rounding) || magnitudeBits <= type->getFPMantissaWidth()) {
    return nearest;
  }
  Value* back = saturateToInteger(builder, nearest, value->getType(), isSigned);
  Value* isBeyondRange = builder.CreateFCmpOEQ(nearest, ConstantFP::get(type, std::ldexp(1, magnitudeBits)));
  const auto greater = isSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT;
  Value* isTooHigh = builder.CreateOr(builder.CreateICmp(greater, back, value), isBeyondRange);
  return redirect(builder, nearest, isTooHigh, builder.CreateICmp(greater, value, back), conversion.rounding);
}

Value* convert(const BuiltinCall& call, const Conversion& conversion) {
  Value* value = call.argument(0);
  Type* type = call.resultType();
  if (value->getType()->isIntOrIntVectorTy()) {
    return (type->isIntOrIntVectorTy() ? integerToInteger : integerToFloat)(call.builder, value, type, conversion);
  }
  return type->isIntOrIntVectorTy() ? floatToInteger(call.builder, value, type, conversion)
                                    : convertFloat(call, value, type, conversion.rounding);
}

}  // namespace

Rounding consumeRounding(StringRef& name) {
  constexpr std::pair<const char*, Rounding> kSuffixes[] = {
      {"_rte", Rounding::ToNearest}, {"_rtz", Rounding::TowardZero}, {"_rtp", Rounding::Up}, {"_rtn", Rounding::Down}};
  for (const auto& [suffix, rounding] : kSuffixes) {
    if (name.consume_back(suffix)) {
      return rounding;
    }
  }
  return Rounding::Default;
}

Value* convertFloat(const BuiltinCall& call, Value* value, Type* type, Rounding rounding) {
  if (value->getType() == type) {
    return value;
  }
  return call.computed(floatToFloat(call.builder, withAnyNan(call.builder, value), type, rounding));
}

APSInt foldConversion(const APFloat& value, unsigned bits, bool isUnsigned) {
  if (bits < 32) {
    const double bounded = std::fmin(std::fmax(value.convertToDouble(), kLeastWrapped), kGreatestWrapped);
    return APSInt(APInt(64, int64_t(bounded)).trunc(bits), isUnsigned);
  }
  APSInt saturated(bits, isUnsigned);
  bool isExact = false;
  value.convertToInteger(saturated, APFloat::rmTowardZero, &isExact);
  return saturated;
}

void defineCasts(Function& function) {
  for (Instruction& cast : make_early_inc_range(instructions(function))) {
    const bool isSigned = isa<FPToSIInst>(cast) || match(&cast, m_Intrinsic<Intrinsic::fptosi_sat>());
    if (isSigned || isa<FPToUIInst>(cast) || match(&cast, m_Intrinsic<Intrinsic::fptoui_sat>())) {
      IRBuilder<> builder(&cast);
      cast.replaceAllUsesWith(floatToInteger(builder, cast.getOperand(0), cast.getType(), {.isToSigned = isSigned}));
      cast.eraseFromParent();
    }
  }
}

Expansion findConversion(const Prototype& prototype) {
  StringRef name = prototype.name;
  if (!name.consume_front("convert_") || prototype.parameters.size() != 1 || prototype.parameters[0].isPointer ||
      !prototype.parameters[0].isNumeric()) {
    return {};
  }
  Conversion conversion{.isFromSigned = !prototype.parameters[0].isUnsigned()};
  conversion.rounding = consumeRounding(name);
  conversion.saturates = name.consume_back("_sat");
  conversion.isToSigned = !name.consume_front("u");
  if (!is_contained({"char", "short", "int", "long", "half", "float", "double"}, name.rtrim("123468"))) {
    return {};
  }
  return [conversion](const BuiltinCall& call) { return convert(call, conversion); };
}

}  // namespace weft::compiler
