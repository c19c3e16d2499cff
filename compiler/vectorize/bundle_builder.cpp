#include "compiler/vectorize/bundle_builder.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/vectorize/transpose.h"

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

Widened BundleBuilder::widen(const Value* original, LeadMaker lead, VectorMaker vector) const {
  const Stride stride = shapes.of(original).lanes;
  Widened widened;
  if (stride.holdsInLow32Bits()) {
    widened.leads = map_to_vector(seq(rowsOf(original)), lead);
  }
  if (!stride.isExact()) {
    widened.vectors = map_to_vector(parts(rowsOf(original)), vector);
  }
  return widened;
}

SmallVector<Part> BundleBuilder::parts(unsigned rows) const {
  return map_to_vector(seq(rows * bundle.columns),
                       [&](unsigned index) { return Part{index / bundle.columns, index % bundle.columns}; });
}

Value* BundleBuilder::lead(Value* original, unsigned row) {
  const auto found = values_.find(original);
  if (found == values_.end()) {
    // One lane's uninitialised variable must not poison a mask that all depend on.
    return isa<UndefValue>(original) ? Constant::getNullValue(original->getType()) : original;
  }
  const ArrayRef<Value*> leads = found->second.leads;
  return leads.empty() ? lane(original, {row, 0}, 0U) : leads[leads.size() == 1 ? 0 : row];
}

Value* BundleBuilder::vector(Value* original, Part part) {
  const Stride stride = shapes.of(original).lanes;
  if (!stride.isExact()) {
    const ArrayRef<Value*> vectors = values_.at(original).vectors;
    return vectors[(vectors.size() == bundle.columns ? 0 : part.row) * bundle.columns + part.column];
  }
  Value* first = lead(original, part.row);
  if (stride.isUniform()) {
    return broadcast(first);
  }
  const bool isPointer = first->getType()->isPointerTy();
  Constant* offsets = ramp(isPointer ? ir.getInt64Ty() : first->getType(),
                           static_cast<uint64_t>(*stride.amount) * part.column * bundle.lanes, *stride.amount);
  return isPointer ? ir.CreatePtrAdd(first, offsets) : ir.CreateAdd(broadcast(first), offsets);
}

Value* BundleBuilder::lane(Value* original, Part part, Value* number) {
  const Stride stride = shapes.of(original).lanes;
  Type* type = original->getType();
  if (stride.isUniform()) {
    return lead(original, part.row);
  }
  if (stride.isExact()) {
    Value* index = ir.CreateAdd(ir.CreateZExt(number, ir.getInt64Ty()), ir.getInt64(part.column * bundle.lanes));
    Value* offset = ir.CreateMul(index, ir.getInt64(*stride.amount));
    Value* first = lead(original, part.row);
    return type->isPointerTy() ? ir.CreatePtrAdd(first, offset) : ir.CreateAdd(first, ir.CreateTrunc(offset, type));
  }
  Value* wide = vector(original, part);
  if (!type->isVectorTy()) {
    return ir.CreateExtractElement(wide, number);
  }
  const unsigned components = componentsOf(type);
  if (const auto* known = dyn_cast<ConstantInt>(number)) {
    return ir.CreateShuffleVector(wide, createSequentialMask(known->getZExtValue() * components, components, 0));
  }
  Value* result = PoisonValue::get(type);
  for (unsigned component = 0; component < components; ++component) {
    Value* index = ir.CreateAdd(ir.CreateMul(number, ir.getInt32(components)), ir.getInt32(component));
    result = ir.CreateInsertElement(result, ir.CreateExtractElement(wide, index), component);
  }
  return result;
}

Type* BundleBuilder::wideType(Type* type) const {
  if (const auto* structure = dyn_cast<StructType>(type)) {
    return StructType::get(type->getContext(),
                           map_to_vector(structure->elements(), [&](Type* field) { return wideType(field); }));
  }
  return FixedVectorType::get(type->getScalarType(), componentsOf(type) * bundle.lanes);
}

Value* BundleBuilder::broadcast(Value* value) {
  // A broadcast from memory costs no more than the load, and one from a register an operation more.
  Value* loaded = nullptr;
  Constant* factor = nullptr;
  if (match(value, m_FMul(m_Value(loaded), m_Constant(factor))) && isa<LoadInst>(loaded)) {
    return ir.CreateFMulFMF(broadcast(loaded), broadcast(factor), cast<Instruction>(value));
  }
  if (!value->getType()->isVectorTy()) {
    return ir.CreateVectorSplat(bundle.lanes, value);
  }
  const int components = componentsOf(value->getType());
  return ir.CreateShuffleVector(
      value, map_to_vector(seq<int>(components * bundle.lanes), [&](int index) { return index % components; }));
}

Constant* BundleBuilder::ramp(Type* type, int64_t first, int64_t stride) const {
  return ConstantVector::get(map_to_vector(seq<uint64_t>(bundle.lanes), [&](uint64_t lane) {
    return ConstantInt::get(type, APInt(64, first + lane * stride).trunc(type->getIntegerBitWidth()));
  }));
}

Value* BundleBuilder::join(ArrayRef<Value*> values) {
  Type* type = values.front()->getType();
  if (type->isVectorTy()) {
    return concatenateVectors(ir, values);
  }
  Value* wide = PoisonValue::get(wideType(type));
  for (const auto& [number, value] : enumerate(values)) {
    wide = ir.CreateInsertElement(wide, value, number);
  }
  return wide;
}

Value* BundleBuilder::component(Value* wide, unsigned index) {
  const auto known = components_.find(wide);
  return known != components_.end() ? known->second[index]
                                    : extractComponent(ir, wide, componentsOf(wide->getType()) / bundle.lanes, index);
}

Value* BundleBuilder::interleave(ArrayRef<Value*> components) {
  Value* wide = interleaveComponents(ir, components);
  if (components.size() > 1 && !isa<Constant>(wide)) {
    components_[wide].assign(components);
  }
  return wide;
}

Value* BundleBuilder::spread(Value* lanes, Type* wide) {
  const unsigned repeats = componentsOf(wide) / componentsOf(lanes->getType());
  return repeats == 1 ? lanes : ir.CreateShuffleVector(lanes, createReplicatedMask(repeats, bundle.lanes));
}

Value* BundleBuilder::blend(Value* lanes, Value* ifActive, Value* otherwise) {
  return lanes ? ir.CreateSelect(spread(lanes, ifActive->getType()), ifActive, otherwise) : ifActive;
}

Value* BundleBuilder::choose(Value* condition, function_ref<Value*()> then, function_ref<Value*()> otherwise) {
  if (const auto* known = dyn_cast<ConstantInt>(condition)) {
    return known->isOne() ? then() : otherwise();
  }
  struct Side {
    Value* value;
    BasicBlock* end;
  };
  SmallVector<Side, 2> sides;
  auto emitSide = [&](function_ref<Value*()> side) {
    Value* value = side();
    sides.push_back({value, ir.GetInsertBlock()});
  };
  emitIf(ir, condition, [&] { emitSide(then); }, [&] { emitSide(otherwise); });
  BasicBlock* after = ir.GetInsertBlock();
  const auto merge = [&](function_ref<Value*(Value*)> pieceOf) -> Value* {
    const auto pieces = map_to_vector(sides, [&](const Side& side) {
      ir.SetInsertPoint(side.end->getTerminator());
      return pieceOf(side.value);
    });
    ir.SetInsertPoint(after);
    PHINode* chosen = ir.CreatePHI(pieces.front()->getType(), 2);
    for (const auto& [piece, side] : zip_equal(pieces, sides)) {
      chosen->addIncoming(piece, side.end);
    }
    return chosen;
  };
  // The first side is the usual one. If it has made its components, they are not to be taken apart again.
  const auto known = components_.find(sides.front().value);
  if (known == components_.end()) {
    return merge([](Value* whole) { return whole; });
  }
  return interleave(map_to_vector(seq<unsigned>(known->second.size()), [&](unsigned index) {
    return merge([&](Value* whole) { return component(whole, index); });
  }));
}

Value* BundleBuilder::scratch(Type* pointerType) {
  if (!scratch_) {
    constexpr unsigned kLargestValue = 128;
    AllocaInst* bytes =
        cast<AllocaInst>(newVariable(ir, ArrayType::get(ir.getInt8Ty(), kFarthestField + kLargestValue), "scratch"));
    bytes->setAlignment(Align(kLargestValue));
    scratch_ = bytes;
  }
  return ir.CreatePointerBitCastOrAddrSpaceCast(scratch_, pointerType);
}

Value* BundleBuilder::addressOrScratch(Value* isActive, Value* address) {
  return isActive == ir.getTrue() ? address : ir.CreateSelect(isActive, address, scratch(address->getType()));
}

}  // namespace weft::compiler
