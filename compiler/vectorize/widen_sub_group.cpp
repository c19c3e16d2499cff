#include "compiler/primitives.h"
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

Value* shuffle(BundleBuilder& builder, CallInst& call, Part part) {
  Builder& ir = builder.ir;
  Value* values = builder.vector(call.getArgOperand(0), part);
  Value* positions =
      ir.CreateAnd(builder.vector(call.getArgOperand(1), part), builder.kernel.signature.subGroupSize - 1);
  Value* sources = ir.CreateOr(positions, firstLanes(builder, ir.getInt32Ty()));
  // LLVM makes one permutation of this.
  return builder.join(map_to_vector(seq(builder.bundle.lanes), [&](unsigned lane) {
    return ir.CreateExtractElement(values, ir.CreateExtractElement(sources, lane));
  }));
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
