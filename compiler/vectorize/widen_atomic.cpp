#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/lower/expand_float_updates.h"
#include "compiler/vectorize/addresses.h"
#include "compiler/vectorize/widen.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// How the operands of many updates combine into that of one.
struct Combination {
  Intrinsic::ID reduction;
  APInt identity;
};

std::optional<Combination> combinationOf(const AtomicRMWInst& update) {
  const unsigned bits = update.getType()->getScalarSizeInBits();
  switch (update.getOperation()) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub:
      return Combination{Intrinsic::vector_reduce_add, APInt::getZero(bits)};
    case AtomicRMWInst::And:
      return Combination{Intrinsic::vector_reduce_and, APInt::getAllOnes(bits)};
    case AtomicRMWInst::Or:
      return Combination{Intrinsic::vector_reduce_or, APInt::getZero(bits)};
    case AtomicRMWInst::Xor:
      return Combination{Intrinsic::vector_reduce_xor, APInt::getZero(bits)};
    case AtomicRMWInst::Max:
      return Combination{Intrinsic::vector_reduce_smax, APInt::getSignedMinValue(bits)};
    case AtomicRMWInst::Min:
      return Combination{Intrinsic::vector_reduce_smin, APInt::getSignedMaxValue(bits)};
    case AtomicRMWInst::UMax:
      return Combination{Intrinsic::vector_reduce_umax, APInt::getZero(bits)};
    case AtomicRMWInst::UMin:
      return Combination{Intrinsic::vector_reduce_umin, APInt::getAllOnes(bits)};
    default:
      return std::nullopt;
  }
}

/// Makes one update of all that a bundle makes to one address, and hands each lane the value that it would have seen.
class CombinedUpdate {
 public:
  CombinedUpdate(BundleBuilder& builder, AtomicRMWInst& update, Combination combination)
      : builder_(builder), ir_(builder.ir), update_(update), combination_(std::move(combination)) {}

  void emit(const Mask& mask) {
    Constant* identity = ConstantInt::get(builder_.wideType(update_.getType()), combination_.identity);
    Value* total = identity->getSplatValue();
    Widened result;
    for (const Part part : builder_.parts(builder_.bundle.rows)) {
      Value* operands = builder_.blend(mask.of(part), builder_.vector(update_.getValOperand(), part), identity);
      if (!update_.use_empty()) {
        result.vectors.push_back(combine(builder_.broadcast(total), prefixes(operands, identity)));
      }
      total = combine(total, ir_.CreateUnaryIntrinsic(combination_.reduction, operands));
    }
    Value* before = builder_.choose(
        mask.any(ir_), [&] { return updateBy(total); }, [&] { return Constant::getNullValue(update_.getType()); });
    for (Value*& seen : result.vectors) {
      seen = buildAtomicRMWValue(update_.getOperation(), ir_, builder_.broadcast(before), seen);
    }
    builder_.define(&update_, std::move(result));
  }

 private:
  Value* combine(Value* left, Value* right) {
    const bool subtracts = update_.getOperation() == AtomicRMWInst::Sub;
    return buildAtomicRMWValue(subtracts ? AtomicRMWInst::Add : update_.getOperation(), ir_, left, right);
  }

  /// For each lane, the combined operands of the lanes before it.
  Value* prefixes(Value* operands, Value* identity) {
    const int lanes = builder_.bundle.lanes;
    auto shifted = [&](Value* vector, int by) {
      return ir_.CreateShuffleVector(identity, vector,
                                     map_to_vector(seq(lanes), [&](int lane) { return lanes + lane - by; }));
    };
    Value* sums = shifted(operands, 1);
    for (int distance = 1; distance < lanes; distance *= 2) {
      sums = combine(sums, shifted(sums, distance));
    }
    return sums;
  }

  Value* updateBy(Value* total) {
    Instruction* clone = update_.clone();
    clone->setOperand(0, builder_.lead(update_.getPointerOperand(), 0));
    clone->setOperand(1, total);
    return ir_.Insert(clone);
  }

  BundleBuilder& builder_;
  Builder& ir_;
  AtomicRMWInst& update_;
  Combination combination_;
};

/// Floating-point updates of one address cannot be combined, since each rounds. They are applied in turn to a copy, and
/// one compare-and-exchange commits them all.
void updateInTurn(BundleBuilder& builder, AtomicRMWInst& update, const Mask& mask) {
  Builder& ir = builder.ir;
  Type* type = update.getType();
  Type* bits = ir.getIntNTy(type->getScalarSizeInBits());
  Value* address = builder.addressOrScratch(mask.any(ir), builder.lead(update.getPointerOperand(), 0));
  LoadInst* first = ir.CreateLoad(bits, address);
  first->setAtomic(AtomicOrdering::Monotonic);
  BasicBlock* attempt = newBlock(ir, "attempt");
  ir.CreateBr(attempt);
  ir.SetInsertPoint(attempt);
  PHINode* expected = ir.CreatePHI(bits, 2);
  expected->addIncoming(first, first->getParent());

  Value* value = ir.CreateBitCast(expected, type);
  Value* stored = value;
  Widened result;
  for (const Part part : builder.parts(builder.bundle.rows)) {
    SmallVector<Value*> seen;
    for (const unsigned lane : seq(builder.bundle.lanes)) {
      const auto ifActive = [&](Value* changed, Value* unchanged) {
        return mask.isFull() ? changed
                             : ir.CreateSelect(ir.CreateExtractElement(mask.of(part), lane), changed, unchanged);
      };
      seen.push_back(stored);
      Value* next =
          emitUpdate(ir, builder.kernel.target, update, value, builder.lane(update.getValOperand(), part, lane));
      value = ifActive(next, value);
      stored = ifActive(emitStoredValue(ir, update, next), stored);
    }
    result.vectors.push_back(builder.join(seen));
  }

  value = emitStoredValue(ir, update, value);
  Value* outcome = ir.CreateAtomicCmpXchg(address, expected, ir.CreateBitCast(value, bits), {}, update.getOrdering(),
                                          AtomicOrdering::Monotonic);
  expected->addIncoming(ir.CreateExtractValue(outcome, 0), ir.GetInsertBlock());
  BasicBlock* done = newBlock(ir, "committed");
  ir.CreateCondBr(ir.CreateExtractValue(outcome, 1), done, attempt);
  ir.SetInsertPoint(done);
  builder.define(&update, std::move(result));
}

/// Without a loop, which would cost more than an update to local memory does.
void updateEachLane(BundleBuilder& builder, AtomicRMWInst& update, const Mask& mask) {
  Addresses addresses(builder, update.getPointerOperand(), mask);
  builder.define(&update, nullptr, [&](Part part) {
    SmallVector<Value*> results;
    for (const auto& [lane, address] : enumerate(addresses.lanes(part))) {
      Instruction* clone = update.clone();
      clone->setOperand(0, address);
      clone->setOperand(1, builder.lane(update.getValOperand(), part, lane));
      results.push_back(builder.ir.Insert(clone));
    }
    return builder.join(results);
  });
}

}  // namespace

void widenAtomic(BundleBuilder& builder, Instruction& atomic, const Mask& mask) {
  auto* update = dyn_cast<AtomicRMWInst>(&atomic);
  std::optional<Combination> combination = update ? combinationOf(*update) : std::nullopt;
  if (combination && builder.shapes.of(update->getPointerOperand()).isUniform()) {
    CombinedUpdate(builder, *update, std::move(*combination)).emit(mask);
  } else if (update && (update->getPointerAddressSpace() == kLocal || (isOneThreadsOwn(*update) && mask.isFull()))) {
    updateEachLane(builder, *update, mask);
  } else if (update && update->isFloatingPointOperation() &&
             builder.shapes.of(update->getPointerOperand()).isUniform()) {
    updateInTurn(builder, *update, mask);
  } else {
    runLaneByLane(builder, atomic, mask);
  }
}

}  // namespace weft::compiler
