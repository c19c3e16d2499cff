#include "compiler/vectorize/addresses.h"

#include "compiler/analysis/accesses.h"
#include "compiler/cost/tuning.h"
#include "compiler/vectorize/widen.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Whether `value` is the kind of arithmetic that an addressing mode does.
bool isAddressing(const Value* value) { return isa<GetElementPtrInst, ZExtInst, SExtInst>(value); }

}  // namespace

Addresses::Addresses(BundleBuilder& builder, Value* pointer, const Mask& mask)
    : builder_(builder), ir_(builder.ir), pointer_(pointer), mask_(mask), shape_(builder.shapes.of(pointer)) {
  if (Value* object = baseOfOffsets(pointer, builder.shapes)) {
    object_ = ir_.CreatePointerBitCastOrAddrSpaceCast(builder.lead(object, 0), pointer->getType());
  }
}

Value* Addresses::offsetInObject(Value* address) {
  auto asInteger = [&](Value* pointer) { return ir_.CreatePtrToInt(pointer, ir_.getInt32Ty()); };
  return ir_.CreateSub(asInteger(address), asInteger(object_));
}

Value* Addresses::objectPlus(Value* offset) {
  return ir_.CreatePtrAdd(object_, ir_.CreateSExt(offset, offset->getType()->getWithNewBitWidth(64)));
}

Value* Addresses::nearLargeObject(Value* address) {
  Value* object = ir_.CreatePointerBitCastOrAddrSpaceCast(builder_.lead(objectOf(pointer_), 0), address->getType());
  const unsigned unused = 64 - addressBitsOf(pointer_);
  Value* offset = ir_.CreatePtrDiff(ir_.getInt8Ty(), address, object);
  return ir_.CreatePtrAdd(object, ir_.CreateAShr(ir_.CreateShl(offset, unused), unused));
}

Value* Addresses::startOfRow(unsigned row) {
  if (row > 0 && (mask_.isFull() ? keepsStride(pointer_, shape_.rows) : shape_.rows.isExact())) {
    return ir_.CreatePtrAdd(startOfRow(0), ir_.getInt64(*shape_.rows.amount * row));
  }
  Value* lead = builder_.lead(pointer_, row);
  // The index of an inactive first lane may have wrapped, as `i - 1` does for an unsigned 0.
  return mask_.isFull() || shape_.lanes.isExact() ? lead
         : object_                                ? objectPlus(offsetInObject(lead))
                                                  : nearLargeObject(lead);
}

Value* Addresses::start(Part part) {
  const int64_t offset = *shape_.lanes.amount * part.column * builder_.bundle.lanes;
  return offset == 0 ? startOfRow(part.row) : ir_.CreatePtrAdd(startOfRow(part.row), ir_.getInt64(offset));
}

Value* Addresses::low32Bits(Value* original, Part part, unsigned depth) {
  Type* words = builder_.wideType(ir_.getInt32Ty());
  const bool isPointer = original->getType()->isPointerTy();
  if (!isPointer && original->getType()->getIntegerBitWidth() <= 32) {
    return ir_.CreateSExt(builder_.vector(original, part), words);
  }
  if (const Stride stride = builder_.shapes.of(original).lanes; stride.holdsInLow32Bits()) {
    Value* lead = builder_.lead(original, part.row);
    Value* first = builder_.broadcast(isPointer ? offsetInObject(lead) : ir_.CreateTrunc(lead, ir_.getInt32Ty()));
    const uint64_t skipped = static_cast<uint64_t>(*stride.amount) * part.column * builder_.bundle.lanes;
    return stride.amount == 0 ? first : ir_.CreateAdd(first, builder_.ramp(ir_.getInt32Ty(), skipped, *stride.amount));
  }
  auto* instruction = cast<Instruction>(original);
  auto operand = [&](Value* each) { return low32Bits(each, part, depth + 1); };
  auto word = [&](const APInt& value) { return ConstantInt::get(words, value.trunc(32)); };
  SmallMapVector<Value*, APInt, 4> terms;
  APInt constant(64, 0);
  if (auto* address = dyn_cast<GetElementPtrInst>(instruction);
      address && address->collectOffset(address->getDataLayout(), 64, terms, constant)) {
    Value* sum = ir_.CreateAdd(operand(address->getPointerOperand()), word(constant));
    for (const auto& [index, scale] : terms) {
      sum = ir_.CreateAdd(sum, ir_.CreateMul(operand(index), word(scale)));
    }
    return sum;
  }
  if (isa<ZExtInst, SExtInst>(instruction)) {
    return ir_.CreateIntCast(builder_.vector(instruction->getOperand(0), part), words, isa<SExtInst>(instruction));
  }
  const unsigned opcode = instruction->getOpcode();
  const auto* amount = opcode == Instruction::Shl ? dyn_cast<ConstantInt>(instruction->getOperand(1)) : nullptr;
  if (depth < tuning::kDeepestAddress &&
      (instruction->isBitwiseLogicOp() || (amount && amount->getZExtValue() < 32) || opcode == Instruction::Add ||
       opcode == Instruction::Sub || opcode == Instruction::Mul)) {
    return ir_.CreateBinOp(cast<BinaryOperator>(instruction)->getOpcode(), operand(instruction->getOperand(0)),
                           operand(instruction->getOperand(1)));
  }
  Value* whole = builder_.vector(original, part);
  if (!isPointer) {
    return ir_.CreateTrunc(whole, words);
  }
  return ir_.CreateSub(ir_.CreatePtrToInt(whole, words),
                       builder_.broadcast(ir_.CreatePtrToInt(object_, ir_.getInt32Ty())));
}

Value* Addresses::vector(Part part) {
  if (keepsStride(pointer_, shape_.lanes)) {
    return ir_.CreatePtrAdd(start(part), builder_.ramp(ir_.getInt64Ty(), 0, *shape_.lanes.amount));
  }
  return object_ ? objectPlus(low32Bits(pointer_, part)) : builder_.vector(pointer_, part);
}

Addresses::Words Addresses::wordsAround(Part part, unsigned bytes) {
  Value* offsets = low32Bits(pointer_, part);
  Value* places = ir_.CreateAdd(offsets, builder_.broadcast(ir_.CreatePtrToInt(object_, ir_.getInt32Ty())));
  // A word starts with the aligned one that holds the first byte, or else ends with the last byte.
  Value* before = ir_.CreateBinaryIntrinsic(Intrinsic::umin, ir_.CreateAnd(places, 3),
                                            ConstantInt::get(places->getType(), 4 - bytes));
  return {.addresses = objectPlus(ir_.CreateSub(offsets, before)), .bytesBefore = before};
}

Value* Addresses::computeForLane(Value* original, Part part, unsigned lane) {
  if (!isAddressing(original) || builder_.shapes.of(original).lanes.isExact()) {
    return builder_.lane(original, part, lane);
  }
  return cloneOnto(ir_, *cast<Instruction>(original),
                   [&](Value* operand) { return computeForLane(operand, part, lane); });
}

unsigned Addresses::countVaryingTerms(const Value* original) const {
  if (builder_.shapes.of(original).lanes.isExact()) {
    return 0;
  }
  if (!isAddressing(original)) {
    return original->getType()->getScalarSizeInBits() == 64 || original->getType()->isPointerTy() ? 2 : 1;
  }
  return sum_of(
      map_range(cast<Instruction>(original)->operands(), [&](const Value* each) { return countVaryingTerms(each); }),
      0U);
}

Value* Addresses::first(Part part) {
  return keepsStride(pointer_, shape_.lanes) ? start(part) : computeForLane(pointer_, part, 0);
}

SmallVector<Value*> Addresses::lanes(Part part) {
  if (!mask_.isFull()) {
    return lanesOrScratch(part);
  }
  const bool isStrided = keepsStride(pointer_, shape_.lanes);
  // One index is scaled and added for nothing by the access itself. More are best summed as vectors.
  Value* offsets = !isStrided && object_ && countVaryingTerms(pointer_) > 1 ? low32Bits(pointer_, part) : nullptr;
  return map_to_vector(seq(builder_.bundle.lanes), [&](unsigned lane) {
    return isStrided ? ir_.CreatePtrAdd(start(part), ir_.getInt64(*shape_.lanes.amount * lane))
           : offsets ? objectPlus(ir_.CreateExtractElement(offsets, lane))
                     : computeForLane(pointer_, part, lane);
  });
}

/// The fields of one record share the choice, which is made for all lanes at once.
SmallVector<Value*> Addresses::lanesOrScratch(Part part) {
  const auto* field = dyn_cast<GetElementPtrInst>(pointer_);
  APInt offset(64, 0);
  const bool isField =
      field && field->accumulateConstantOffset(field->getDataLayout(), offset) &&
      offset.ule(BundleBuilder::kFarthestField) && all_of(field->users(), [&](const User* access) {
        return isa<LoadInst, StoreInst>(access) && isAligned(getLoadStoreAlignment(access), offset.getZExtValue());
      });
  Value* records = isField ? Addresses(builder_, field->getOperand(0), mask_).vector(part) : vector(part);
  Value* chosen = builder_.blend(mask_.of(part), records, builder_.broadcast(builder_.scratch(pointer_->getType())));
  return map_to_vector(seq(builder_.bundle.lanes), [&](unsigned lane) {
    Value* record = ir_.CreateExtractElement(chosen, lane);
    return isField ? ir_.CreatePtrAdd(record, ir_.getInt(offset)) : record;
  });
}

Value* Addresses::places(Part part) {
  return ir_.CreateFreeze(
      object_ ? low32Bits(pointer_, part)
              : ir_.CreatePtrToInt(builder_.vector(pointer_, part), builder_.wideType(ir_.getInt64Ty())));
}

Value* Addresses::addressAt(Value* place) {
  return object_ ? objectPlus(place) : ir_.CreateIntToPtr(place, pointer_->getType());
}

Addresses::Run Addresses::testRun(Part part, int64_t stride, unsigned lane) {
  return testRunThrough(ir_.getInt32(lane), places(part), mask_.of(part), stride);
}

Addresses::Run Addresses::testRunOfActive(Part part, int64_t stride) {
  return testRunThrough(mask_.isFull() ? ir_.getInt32(0) : firstOf(ir_, mask_.of(part)), places(part), mask_.of(part),
                        stride);
}

Addresses::Run Addresses::testRest(const Run& first, int64_t stride) {
  return testRunThrough(ir_.getInt32(builder_.bundle.lanes - 1), first.places, first.strays, stride);
}

Addresses::Run Addresses::testRunThrough(Value* lane, Value* places, Value* tested, int64_t stride) {
  auto ofTested = [&](Value* lanes) { return tested ? ir_.CreateAnd(lanes, tested) : lanes; };
  Value* first = ir_.CreateExtractElement(places, lane);
  if (lane != ir_.getInt32(0) && stride != 0) {
    first = ir_.CreateSub(
        first, ir_.CreateMul(ir_.CreateZExt(lane, first->getType()), ConstantInt::get(first->getType(), stride)));
  }
  Value* expected = ir_.CreateAdd(builder_.broadcast(first), builder_.ramp(first->getType(), 0, stride));
  Value* differ = ir_.CreateICmpNE(places, expected);
  Value* strays = ofTested(differ);
  return {.start = addressAt(first),
          .members = ofTested(ir_.CreateNot(differ)),
          .strays = strays,
          .holds = ir_.CreateNot(anyOf(ir_, {strays})),
          .places = places};
}

}  // namespace weft::compiler
