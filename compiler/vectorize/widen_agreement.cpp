#include "compiler/vectorize/widen.h"

#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Any one step says little: even a packet splits up at the leaves, and even strangers meet at the root. So what
/// agreeing has gained and lost is added up, from bundle to bundle. Returns the sum.
Value* addToBalance(Builder& ir, Value* surplus, int64_t lanes) {
  AllocaInst* balance = newVariable(ir, surplus->getType(), "balance");
  Builder(balance->getParent(), std::next(balance->getIterator())).CreateStore(ir.getInt64(0), balance);
  Value* sum = ir.CreateAdd(ir.CreateLoad(surplus->getType(), balance), surplus);
  sum = ir.CreateBinaryIntrinsic(Intrinsic::smin, sum, ir.getInt64(lanes * tuning::kStepsOfCredit));
  sum = ir.CreateBinaryIntrinsic(Intrinsic::smax, sum, ir.getInt64(-lanes * tuning::kStepsOfDebt));
  ir.CreateStore(sum, balance);
  return sum;
}

}  // namespace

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
  Value* surplus = ir.CreateSub(ir.CreateMul(count(chosen), share), count(active));
  Value* areTooFew = builder.broadcast(ir.CreateIsNeg(addToBalance(ir, surplus, builder.bundle.items())));
  builder.define(&call,
                 {.vectors = map_to_vector<4>(chosen, [&](Value* lanes) { return ir.CreateOr(lanes, areTooFew); })});
}

}  // namespace weft::compiler
