#include "compiler/vectorize/widen.h"

namespace weft::compiler {

using namespace llvm;

void widenAgreement(BundleBuilder& builder, CallInst& call, const Mask& mask) {
  Builder& ir = builder.ir;
  const SmallVector<Part> parts = builder.parts(builder.bundle.rows);
  const auto ofEachPart = [&](function_ref<Value*(Part, Value*)> make, ArrayRef<Value*> lanes) {
    return map_to_vector(zip_equal(parts, lanes),
                         [&](const auto& each) { return make(std::get<0>(each), std::get<1>(each)); });
  };
  // Those of `lanes` that have the least of an operand.
  const auto keepLeast = [&](Value* operand, ArrayRef<Value*> lanes) {
    Value* least = Constant::getAllOnesValue(builder.wideType(operand->getType()));
    for (const auto& [part, active] : zip_equal(parts, lanes)) {
      least =
          builder.blend(active, ir.CreateBinaryIntrinsic(Intrinsic::umin, least, builder.vector(operand, part)), least);
    }
    least = builder.broadcast(ir.CreateIntMinReduce(least));
    return ofEachPart(
        [&](Part part, Value* active) {
          return ir.CreateAnd(active, ir.CreateICmpEQ(builder.vector(operand, part), least));
        },
        lanes);
  };
  const auto count = [&](ArrayRef<Value*> lanes) {
    Value* total = ir.getInt64(0);
    for (Value* active : lanes) {
      total = ir.CreateAdd(
          ir.CreateUnaryIntrinsic(Intrinsic::ctpop, ir.CreateZExt(bitsOf(ir, active), total->getType())), total);
    }
    return total;
  };

  const auto active =
      map_to_vector(parts, [&](Part part) { return mask.isFull() ? builder.broadcast(ir.getTrue()) : mask.of(part); });
  Value* urgency = call.getArgOperand(1);
  const auto chosen = keepLeast(call.getArgOperand(0), isa<Constant>(urgency) ? active : keepLeast(urgency, active));
  Value* share = ir.CreateZExt(call.getArgOperand(2), ir.getInt64Ty());
  Value* areTooFew = builder.broadcast(ir.CreateICmpULT(ir.CreateMul(count(chosen), share), count(active)));
  builder.define(&call,
                 {.vectors = map_to_vector<4>(chosen, [&](Value* lanes) { return ir.CreateOr(lanes, areTooFew); })});
}

}  // namespace weft::compiler
