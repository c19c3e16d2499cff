#pragma once

#include "compiler/analysis/bundle.h"

namespace weft::compiler {

/// The lanes of a bundle that are active.
class Mask {
 public:
  /// All of them.
  Mask() = default;

  /// `vectors` are row by row, and one row stands for all if they are alike.
  Mask(SmallVector<Value*> vectors, unsigned columns) : vectors_(std::move(vectors)), columns_(columns) {}

  bool isFull() const { return vectors_.empty(); }
  bool hasSome() const { return isFull() || hasSome_; }
  bool rowsDiffer() const { return vectors_.size() > columns_; }

  /// The same mask, once a test has shown that some lane is active.
  Mask withSome() const;

  /// Null if the mask is full.
  Value* of(Part part) const;

  /// The lanes active in any row, for work that the rows share.
  Mask acrossRows(Builder& builder) const;

  Value* any(Builder& builder) const;
  Value* anyInRow(Builder& builder, unsigned row) const;
  Value* all(Builder& builder) const;

 private:
  SmallVector<Value*> vectors_;
  unsigned columns_ = 1;
  bool hasSome_ = false;
};

/// An integer with a bit for each lane of a vector of `i1`.
Value* bitsOf(Builder& builder, Value* lanes);
/// The number of the first lane that is set, or of the last if none is.
Value* firstOf(Builder& builder, Value* lanes);
Value* anyOf(Builder& builder, ArrayRef<Value*> vectors);
Value* allOf(Builder& builder, ArrayRef<Value*> vectors);

}  // namespace weft::compiler
