#include "compiler/vectorize/look_up.h"

#include <llvm/Analysis/Loads.h>
#include "compiler/analysis/accesses.h"
#include "compiler/vectorize/addresses.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr unsigned kWordBytes = 4;

/// Loads some registers' worth of memory, and picks each lane's value out of those.
class Picker {
 public:
  Picker(BundleBuilder& builder, LoadInst& load, uint64_t tableBytes)
      : builder_(builder),
        ir_(builder.ir),
        target_(builder.kernel.target),
        load_(load),
        valueBytes_(load.getDataLayout().getTypeStoreSize(load.getType())),
        bytes_(alignTo(tableBytes, target_.vectorBits / 8)) {}

  /// Offsets count in these, and no value may straddle one.
  unsigned unit() const { return std::min(valueBytes_, kWordBytes); }
  uint64_t bytes() const { return bytes_; }

  /// Whether all of the table may be read, given that one of `users` reads within it.
  Value* isReadable(Value* start, Value* users) const {
    Value* isUsed = users ? anyOf(ir_, {users}) : ir_.getTrue();
    if (load_.getPointerAddressSpace() == kLocal && bytes_ <= kArenaMargin) {
      return isUsed;
    }
    Value* inPage = ir_.CreateAnd(ir_.CreatePtrToInt(start, ir_.getInt32Ty()), kPageBytes - 1);
    return ir_.CreateAnd(ir_.CreateICmpULE(inPage, ir_.getInt32(kPageBytes - bytes_)), isUsed);
  }

  /// Each word of the lanes' values.
  SmallVector<Value*> pick(Value* start, Value* offsets) const {
    const unsigned perRegister = target_.vectorBits / 32;
    const auto registers = map_to_vector(seq(bytes_ / kWordBytes / perRegister), [&](uint64_t number) {
      LoadInst* whole =
          ir_.CreateAlignedLoad(FixedVectorType::get(ir_.getInt32Ty(), perRegister),
                                ir_.CreatePtrAdd(start, ir_.getInt64(number * perRegister * kWordBytes)), Align(1));
      whole->copyMetadata(load_, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
      return ir_.CreateFreeze(whole);
    });
    const unsigned perWord = kWordBytes / unit();
    return map_to_vector(seq(divideCeil(valueBytes_, kWordBytes)), [&](unsigned word) {
      Value* indices =
          ir_.CreateAdd(ir_.CreateLShr(offsets, Log2_32(perWord)), ConstantInt::get(offsets->getType(), word));
      Value* words = mapRegisters(ir_, perRegister, indices,
                                  [&](ArrayRef<Value*> piece) { return permute(registers, piece.front()); });
      return perWord == 1
                 ? words
                 : ir_.CreateLShr(words, ir_.CreateShl(ir_.CreateAnd(offsets, perWord - 1), Log2_32(8 * unit())));
    });
  }

  Value* join(ArrayRef<Value*> words) const {
    Type* wide = builder_.wideType(load_.getType());
    if (wide->getScalarSizeInBits() == 32) {
      Type* components = builder_.wideType(wide->getScalarType());
      return builder_.interleave(
          map_to_vector(words, [&](Value* word) { return ir_.CreateBitCast(word, components); }));
    }
    Value* bits = builder_.interleave(words);
    return ir_.CreateBitCast(ir_.CreateTrunc(bits, bits->getType()->getWithNewBitWidth(8 * unit())), wide);
  }

 private:
  Value* permute(ArrayRef<Value*> registers, Value* indices) const {
    if (registers.size() == 1) {
      return ir_.CreateIntrinsic(target_.permuteOne, {}, {registers[0], indices});
    }
    if (registers.size() == 2 && target_.permuteTwo != 0) {
      return ir_.CreateIntrinsic(target_.permuteTwo, {}, {registers[0], indices, registers[1]});
    }
    const size_t half = bit_ceil(registers.size()) / 2;
    Value* low = permute(registers.take_front(half), indices);
    Value* high = permute(registers.drop_front(half), indices);
    return ir_.CreateSelect(ir_.CreateIsNull(ir_.CreateAnd(indices, half * componentsOf(indices->getType()))), low,
                            high);
  }

  BundleBuilder& builder_;
  Builder& ir_;
  const Target& target_;
  LoadInst& load_;
  const unsigned valueBytes_;
  const uint64_t bytes_;
};

/// In 32 bits, of scalars or of vectors.
Value* sumOf(Builder& ir, Type* type, const Table::Terms& terms, int64_t constant, int64_t unit,
             function_ref<Value*(Value*)> valueOf) {
  const auto inUnits = [&](int64_t amount) { return ConstantInt::get(type, Lo_32(amount / unit)); };
  Value* sum = inUnits(constant);
  for (const auto& [term, scale] : terms) {
    sum = ir.CreateAdd(ir.CreateMul(ir.CreateSExtOrTrunc(valueOf(term), type), inUnits(scale)), sum);
  }
  return sum;
}

}  // namespace

Value* loadFromTable(BundleBuilder& builder, LoadInst& load, Part part, const Mask& mask, Fallback otherwise) {
  Builder& ir = builder.ir;
  const Table table = *findTable(load, builder.shapes, builder.kernel.target);
  const Picker picker(builder, load, table.bytes);
  Value* shift = sumOf(ir, ir.getInt32Ty(), table.shared, table.start, 1,
                       [&](Value* term) { return builder.lead(term, part.row); });
  Value* start = ir.CreatePtrAdd(builder.lead(table.pointer, part.row), ir.CreateSExt(shift, ir.getInt64Ty()));
  const bool isWholeVariable =
      isDereferenceableAndAlignedPointer(start, Align(1), APInt(64, picker.bytes()), load.getDataLayout());
  const auto pick = [&] {
    return picker.join(
        picker.pick(start, sumOf(ir, builder.wideType(ir.getInt32Ty()), table.own, table.bias, picker.unit(),
                                 [&](Value* term) { return builder.vector(term, part); })));
  };
  return builder.choose(isWholeVariable ? ir.getTrue() : picker.isReadable(start, mask.of(part)), pick, otherwise);
}

Value* loadFromWindows(BundleBuilder& builder, LoadInst& load, Part part, const Mask& mask, Fallback otherwise) {
  Builder& ir = builder.ir;
  const unsigned lanes = builder.bundle.lanes;
  const uint64_t bytes = load.getDataLayout().getTypeStoreSize(load.getType());
  const Picker picker(builder, load, 2 * lanes * std::max<uint64_t>(bytes, kWordBytes));
  Addresses addresses(builder, load.getPointerOperand(), mask);
  Value* places = addresses.places(part);

  struct Window {
    Value* start;
    Value* offsets;
    Value* members;
    Value* strays;
  };
  const auto open = [&](unsigned lane, uint64_t before, Value* wanted) -> Window {
    Value* first = ir.CreateSub(ir.CreateExtractElement(places, lane), ir.getInt32(before));
    Value* offsets = ir.CreateSub(places, builder.broadcast(first));
    Value* isWithin = ir.CreateIsNull(ir.CreateAnd(offsets, Lo_32(~(picker.bytes() - bytes))));
    return {addresses.addressAt(first), ir.CreateLShr(offsets, Log2_32(picker.unit())), ir.CreateAnd(isWithin, wanted),
            ir.CreateAnd(ir.CreateNot(isWithin), wanted)};
  };
  const auto holdsAll = [&](const Window& window) {
    return ir.CreateAnd(ir.CreateNot(anyOf(ir, {window.strays})), picker.isReadable(window.start, window.members));
  };
  const auto pick = [&](const Window& window) { return picker.pick(window.start, window.offsets); };

  const Window head = open(0, 0, mask.isFull() ? builder.broadcast(ir.getTrue()) : mask.of(part));
  const auto fromBoth = [&] {
    const Window tail = open(lanes - 1, picker.bytes() - bytes, head.strays);
    const auto blend = [&] {
      SmallVector<Value*> words = pick(head);
      for (const auto& [word, rest] : zip_equal(words, pick(tail))) {
        word = builder.blend(head.members, word, rest);
      }
      return picker.join(words);
    };
    return builder.choose(ir.CreateAnd(holdsAll(tail), picker.isReadable(head.start, head.members)), blend, otherwise);
  };
  // A run that jumps has been tried as two runs already.
  const bool mayJump =
      wrapsAround(load, builder.shapes) && patternOf(load, builder.shapes) != Pattern::LikelyContiguous;
  return builder.choose(
      holdsAll(head), [&] { return picker.join(pick(head)); }, mayJump ? Fallback(fromBoth) : otherwise);
}

}  // namespace weft::compiler
