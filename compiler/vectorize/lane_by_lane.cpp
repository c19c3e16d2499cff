#include "compiler/vectorize/widen.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// One row of a value in stack memory, where a loop can index its lanes.
class LaneArray {
 public:
  LaneArray(BundleBuilder& builder, Type* type)
      : builder_(builder),
        ir_(builder.ir),
        type_(type),
        stored_(type->isIntOrIntVectorTy()
                    ? type->getWithNewBitWidth(std::max<unsigned>(8, PowerOf2Ceil(type->getScalarSizeInBits())))
                    : type),
        array_(newVariable(ir_, ArrayType::get(stored_->getScalarType(), componentsOf(type) * builder.bundle.span()))) {
  }

  void storeLane(Value* lane, Value* value) { store(value, stored_, lane); }
  Value* loadLane(Value* lane) { return load(type_, stored_, lane); }

  void storeColumn(unsigned column, Value* wide) { store(wide, builder_.wideType(stored_), firstLaneOf(column)); }
  Value* loadColumn(unsigned column) {
    return ir_.CreateFreeze(load(builder_.wideType(type_), builder_.wideType(stored_), firstLaneOf(column)));
  }

 private:
  Value* firstLaneOf(unsigned column) const { return ir_.getInt64(column * builder_.bundle.lanes); }

  Value* addressOf(Value* lane) {
    return ir_.CreateGEP(stored_->getScalarType(), array_, ir_.CreateMul(lane, ir_.getInt64(componentsOf(type_))));
  }

  void store(Value* value, Type* stored, Value* lane) {
    ir_.CreateAlignedStore(stored_ == type_ ? value : ir_.CreateZExt(value, stored), addressOf(lane), Align(1));
  }

  Value* load(Type* type, Type* stored, Value* lane) {
    Value* value = ir_.CreateAlignedLoad(stored, addressOf(lane), Align(1));
    return stored_ == type_ ? value : ir_.CreateTrunc(value, type);
  }

  BundleBuilder& builder_;
  Builder& ir_;
  Type* type_;
  Type* stored_;
  Value* array_;
};

class LaneLoop {
 public:
  LaneLoop(BundleBuilder& builder, Instruction& instruction)
      : builder_(builder), ir_(builder.ir), instruction_(instruction) {
    for (Value* operand : instruction.operands()) {
      if (!builder.isSameInLanes(operand) && !operands_.contains(operand)) {
        operands_.try_emplace(operand, builder, operand->getType());
      }
    }
    Type* type = instruction.getType();
    if (!instruction.use_empty()) {
      for (Type* field : type->isStructTy() ? type->subtypes() : ArrayRef(type)) {
        results_.emplace_back(builder, field);
      }
    }
  }

  /// Appends the row's results to `widened`.
  void runRow(unsigned row, const Mask& mask, Widened& widened) {
    for (auto& [operand, array] : operands_) {
      for (const unsigned column : seq(builder_.bundle.columns)) {
        array.storeColumn(column, builder_.vector(operand, {row, column}));
      }
    }
    forEachActiveLane(row, mask, [&](Value* lane) { runLane(row, lane); });
    for (unsigned column = 0; !results_.empty() && column < builder_.bundle.columns; ++column) {
      widened.vectors.push_back(loadResult(column));
    }
  }

 private:
  void forEachActiveLane(unsigned row, const Mask& mask, function_ref<void(Value*)> body) {
    if (mask.isFull()) {
      emitLoop(ir_, ir_.getInt64(0), ir_.getInt64(builder_.bundle.span()), 1, body);
      return;
    }
    Value* active = ir_.getInt64(0);
    for (const unsigned column : seq(builder_.bundle.columns)) {
      Value* bits = ir_.CreateZExt(bitsOf(ir_, mask.of({row, column})), ir_.getInt64Ty());
      active = ir_.CreateOr(ir_.CreateShl(bits, column * builder_.bundle.lanes), active);
    }
    emitIf(ir_, ir_.CreateIsNotNull(active), [&] {
      BasicBlock* before = ir_.GetInsertBlock();
      BasicBlock* header = newBlock(ir_, "lane");
      ir_.CreateBr(header);
      ir_.SetInsertPoint(header);
      PHINode* remaining = ir_.CreatePHI(active->getType(), 2);
      remaining->addIncoming(active, before);
      body(ir_.CreateBinaryIntrinsic(Intrinsic::cttz, remaining, ir_.getTrue()));
      Value* rest = ir_.CreateAnd(remaining, ir_.CreateSub(remaining, ir_.getInt64(1)));
      remaining->addIncoming(rest, ir_.GetInsertBlock());
      BasicBlock* after = newBlock(ir_, "endlanes");
      ir_.CreateCondBr(ir_.CreateIsNotNull(rest), header, after);
      ir_.SetInsertPoint(after);
    });
  }

  void runLane(unsigned row, Value* lane) {
    Value* result = cloneOnto(ir_, instruction_, [&](Value* operand) {
      auto* array = operands_.find(operand);
      return array == operands_.end() ? builder_.lead(operand, row) : array->second.loadLane(lane);
    });
    for (const auto& [field, array] : enumerate(results_)) {
      array.storeLane(lane, result->getType()->isStructTy() ? ir_.CreateExtractValue(result, field) : result);
    }
  }

  Value* loadResult(unsigned column) {
    if (!instruction_.getType()->isStructTy()) {
      return results_.front().loadColumn(column);
    }
    Value* result = PoisonValue::get(builder_.wideType(instruction_.getType()));
    for (const auto& [field, array] : enumerate(results_)) {
      result = ir_.CreateInsertValue(result, array.loadColumn(column), field);
    }
    return result;
  }

  BundleBuilder& builder_;
  Builder& ir_;
  Instruction& instruction_;
  SmallMapVector<Value*, LaneArray, 4> operands_;
  SmallVector<LaneArray, 2> results_;
};

}  // namespace

void runLaneByLane(BundleBuilder& builder, Instruction& instruction, const Mask& mask) {
  const unsigned rows = instruction.getType()->isVoidTy() ? builder.bundle.rows : builder.rowsOf(&instruction);
  const Mask runners = rows == 1 ? mask.acrossRows(builder.ir) : mask;
  LaneLoop loop(builder, instruction);
  Widened result;
  for (const unsigned row : seq(rows)) {
    loop.runRow(row, runners, result);
  }
  builder.define(&instruction, std::move(result));
}

}  // namespace weft::compiler
