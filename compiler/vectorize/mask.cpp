#include "compiler/vectorize/mask.h"

namespace weft::compiler {

using namespace llvm;

Mask Mask::withSome() const {
  Mask tested = *this;
  tested.hasSome_ = true;
  return tested;
}

Value* Mask::of(Part part) const {
  return isFull() ? nullptr : vectors_[(rowsDiffer() ? part.row : 0) * columns_ + part.column];
}

Mask Mask::acrossRows(Builder& builder) const {
  Mask merged = *this;
  while (merged.rowsDiffer()) {
    Value* last = merged.vectors_.pop_back_val();
    Value*& first = merged.vectors_[merged.vectors_.size() % columns_];
    first = builder.CreateOr(first, last);
  }
  return merged;
}

Value* Mask::any(Builder& builder) const { return hasSome() ? builder.getTrue() : anyOf(builder, vectors_); }

Value* Mask::anyInRow(Builder& builder, unsigned row) const {
  return rowsDiffer() ? anyOf(builder, ArrayRef(vectors_).slice(row * columns_, columns_)) : any(builder);
}

Value* Mask::all(Builder& builder) const { return isFull() ? builder.getTrue() : allOf(builder, vectors_); }

Value* bitsOf(Builder& builder, Value* lanes) {
  return builder.CreateBitCast(lanes, builder.getIntNTy(cast<FixedVectorType>(lanes->getType())->getNumElements()));
}

Value* firstOf(Builder& builder, Value* lanes) {
  Value* bits = builder.CreateOr(builder.CreateZExt(bitsOf(builder, lanes), builder.getInt64Ty()),
                                 uint64_t{1} << (componentsOf(lanes->getType()) - 1));
  return builder.CreateTrunc(builder.CreateBinaryIntrinsic(Intrinsic::cttz, bits, builder.getTrue()),
                             builder.getInt32Ty());
}

Value* anyOf(Builder& builder, ArrayRef<Value*> vectors) {
  return builder.CreateIsNotNull(bitsOf(builder, builder.CreateOr(vectors)));
}

Value* allOf(Builder& builder, ArrayRef<Value*> vectors) {
  Value* bits = bitsOf(builder, builder.CreateAnd(vectors));
  return builder.CreateICmpEQ(bits, Constant::getAllOnesValue(bits->getType()));
}

}  // namespace weft::compiler
