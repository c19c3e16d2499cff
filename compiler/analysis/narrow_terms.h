#pragma once

#include "compiler/ir/basics.h"

namespace weft::compiler {

/// An `int` that is made of two bytes, or of two shorts, in a way that CPUs have an instruction for.
struct NarrowTerm {
  enum class Kind {
    Distance,         ///< |a - b|, of unsigned values.
    Product,          ///< a * b
    SquaredDistance,  ///< (a - b) * (a - b)
  };
  struct Operand {
    Value* value;
    bool isSigned;
  };

  Kind kind;
  std::array<Operand, 2> operands;

  static std::optional<NarrowTerm> of(Value* value);
  unsigned operandBytes() const { return operands[0].value->getType()->getScalarSizeInBits() / 8; }
};

}  // namespace weft::compiler
