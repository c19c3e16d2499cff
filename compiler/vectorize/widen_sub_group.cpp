#include <llvm/Analysis/VectorUtils.h>

#include "compiler/ir/primitives.h"
#include "compiler/vectorize/widen.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// For each lane, the number of its sub-group's first.
Value* firstLanes(BundleBuilder& builder, Type* type) {
  return builder.ir.CreateAnd(
      builder.ramp(type, 0, 1),
      ConstantInt::getSigned(builder.wideType(type), -int64_t{builder.kernel.signature.subGroupSize}));
}

/// LLVM makes one instruction of this for a vector that fits a register. A wider one it would spill once for each lane.
Value* permute(Builder& ir, Value* values, Value* sources) {
  const unsigned lanes = componentsOf(values->getType());
  Value* within = ir.CreateAnd(sources, lanes - 1);
  Value* result = PoisonValue::get(values->getType());
  for (const unsigned lane : seq(lanes)) {
    result =
        ir.CreateInsertElement(result, ir.CreateExtractElement(values, ir.CreateExtractElement(within, lane)), lane);
  }
  return result;
}

Value* shuffle(BundleBuilder& builder, CallInst& call, Part part) {
  Builder& ir = builder.ir;
  const unsigned size = builder.kernel.signature.subGroupSize;
  const unsigned width = std::min(builder.bundle.lanes, builder.kernel.target.vectorBits / 32);
  Value* values = builder.vector(call.getArgOperand(0), part);
  Value* sources = ir.CreateOr(ir.CreateAnd(builder.vector(call.getArgOperand(1), part), size - 1),
                               firstLanes(builder, ir.getInt32Ty()));
  const auto registerAt = [&](Value* vector, unsigned first) {
    return ir.CreateShuffleVector(vector, createSequentialMask(first, width, 0));
  };
  // Each register of the result chooses among those that hold its sub-group.
  SmallVector<Value*> results;
  for (unsigned to = 0; to < builder.bundle.lanes; to += width) {
    Value* wanted = registerAt(sources, to);
    const unsigned first = alignDown(to, size);
    Value* result = permute(ir, registerAt(values, first), wanted);
    for (unsigned from = first + width; from < first + size; from += width) {
      result = ir.CreateSelect(ir.CreateICmpSGE(wanted, ConstantInt::get(wanted->getType(), from)),
                               permute(ir, registerAt(values, from), wanted), result);
    }
    results.push_back(result);
  }
  return results.size() == 1 ? results.front() : concatenateVectors(ir, results);
}

Value* ballot(BundleBuilder& builder, CallInst& call, Part part, const Mask& mask) {
  Builder& ir = builder.ir;
  Value* votes = builder.vector(call.getArgOperand(0), part);
  Value* bits = ir.CreateZExt(bitsOf(ir, mask.isFull() ? votes : ir.CreateAnd(votes, mask.of(part))), call.getType());
  return ir.CreateAnd(ir.CreateLShr(builder.broadcast(bits), firstLanes(builder, call.getType())),
                      maskTrailingOnes<uint64_t>(builder.kernel.signature.subGroupSize));
}

}  // namespace

void widenSubGroupOperation(BundleBuilder& builder, CallInst& call, const Mask& mask) {
  builder.define(&call, nullptr, [&](Part part) {
    return primitiveOf(&call) == Primitive::LaneShuffle ? shuffle(builder, call, part)
                                                        : ballot(builder, call, part, mask);
  });
}

}  // namespace weft::compiler
