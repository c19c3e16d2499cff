#include "compiler/debug/cut_bits.h"

#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

Value* wholeCutBy(Value* value) {
  Value* whole = nullptr;
  const bool cuts = match(value, m_c_And(m_Value(whole), m_ConstantInt())) ||
                    match(value, m_c_Or(m_Value(whole), m_ConstantInt())) ||
                    match(value, m_Shift(m_Value(whole), m_Value())) || match(value, m_Trunc(m_Value(whole))) ||
                    match(value, m_ZExtOrSExt(m_Value(whole))) || match(value, m_BitCast(m_Value(whole)));
  return cuts && isa<Instruction>(value) && !whole->getType()->isVectorTy() ? whole : nullptr;
}

Value* bitsBehind(Builder& ir, Instruction& cut, Value* wanted) {
  Value* whole = wholeCutBy(&cut);
  Value* other = cut.isBinaryOp() ? cut.getOperand(cut.getOperand(0) == whole ? 1 : 0) : nullptr;
  // What `bits` has lost of `wanted` are copies of the sign.
  const auto withSign = [&](Value* bits, Value* kept) {
    Value* sign = ir.getInt(APInt::getSignMask(bits->getType()->getIntegerBitWidth()));
    return ir.CreateSelect(ir.CreateICmpEQ(kept, wanted), bits, ir.CreateOr(bits, sign));
  };
  switch (cut.getOpcode()) {
    case Instruction::And:
      return ir.CreateAnd(wanted, other);
    case Instruction::Or:
      return ir.CreateAnd(wanted, ir.CreateNot(other));
    case Instruction::Shl:
      return ir.CreateLShr(wanted, other);
    case Instruction::LShr:
      return ir.CreateShl(wanted, other);
    case Instruction::AShr: {
      Value* bits = ir.CreateShl(wanted, other);
      return withSign(bits, ir.CreateLShr(bits, other));
    }
    case Instruction::SExt: {
      Value* bits = ir.CreateTrunc(wanted, whole->getType());
      return withSign(bits, ir.CreateZExt(bits, wanted->getType()));
    }
    case Instruction::BitCast:
      return wanted;
    default:
      return ir.CreateZExtOrTrunc(wanted, whole->getType());
  }
}

}  // namespace weft::compiler
