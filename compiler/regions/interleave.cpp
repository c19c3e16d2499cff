#include "compiler/regions/interleave.h"

#include <llvm/Analysis/Utils/Local.h>
#include <map>

#include "compiler/ir/tags.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr uint64_t kOrigin = 1 << 20;
constexpr uint64_t kLargestGranule = 8;

/// Of the elements of a load or store, or 0 if it cannot be made an element at a time.
uint64_t elementBytesOf(const Instruction& access) {
  Type* element = getLoadStoreType(&access)->getScalarType();
  const uint64_t bytes = access.getDataLayout().getTypeStoreSize(element);
  return element->isAggregateType() || access.isAtomic() || !access.getDataLayout().typeSizeEqualsStoreSize(element) ||
                 !isPowerOf2_64(bytes)
             ? 0
             : bytes;
}

/// The size of the pieces that `call` can be made in, or 0.
uint64_t pieceBytesOf(const MemIntrinsic& call, const PrivateFamily& family, uint64_t granule) {
  const auto* length = dyn_cast<ConstantInt>(call.getLength());
  const auto* copy = dyn_cast<MemTransferInst>(&call);
  const bool writes = family.pointers.contains(call.getRawDest());
  const bool reads = copy && family.pointers.contains(copy->getRawSource());
  if (!length || length->isZero() || call.isVolatile() || (isa<MemMoveInst>(call) && reads && writes)) {
    return 0;
  }
  return std::min({MinAlign(granule, length->getZExtValue()),
                   writes ? call.getDestAlign().valueOrOne().value() : granule,
                   reads ? copy->getSourceAlign().valueOrOne().value() : granule});
}

/// Turns a fill or a copy into a loop over elements.
void expand(MemIntrinsic* call, uint64_t elementBytes) {
  Builder builder(call);
  Type* element = builder.getIntNTy(8 * elementBytes);
  Value* count = builder.getInt64(cast<ConstantInt>(call->getLength())->getZExtValue() / elementBytes);
  const auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, call->getIterator());
  builder.SetInsertPoint(body);
  Value* value = nullptr;
  if (const auto* copy = dyn_cast<MemTransferInst>(call)) {
    value = builder.CreateAlignedLoad(element, builder.CreateGEP(element, copy->getRawSource(), index),
                                      commonAlignment(copy->getSourceAlign().valueOrOne(), elementBytes));
  } else {
    value = builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call)->getValue(), element),
                              builder.getInt(APInt::getSplat(8 * elementBytes, APInt(8, 1))));
  }
  builder.CreateAlignedStore(value, builder.CreateGEP(element, call->getRawDest(), index),
                             commonAlignment(call->getDestAlign().valueOrOne(), elementBytes));
  call->eraseFromParent();
}

/// As plain arithmetic, which the vectorizer can do in 32 bits. Narrowing vectors of pointers is slower, and can send
/// LLVM's code generator round in circles.
Value* asInteger(Builder& builder, Value* pointer) {
  auto* address = dyn_cast<GetElementPtrInst>(pointer);
  if (!address) {
    return builder.CreatePtrToInt(pointer, builder.getInt64Ty());
  }
  Value* base = asInteger(builder, address->getPointerOperand());
  return builder.CreateAdd(base, emitGEPOffset(&builder, address->getDataLayout(), address, true));
}

class InterleavedAccess {
 public:
  InterleavedAccess(Instruction* access, Value* own, Value* count, uint64_t granule)
      : access_(access),
        builder_(access),
        own_(own),
        count_(count),
        granule_(granule),
        element_(getLoadStoreType(access)->getScalarType()),
        elementBytes_(elementBytesOf(*access)),
        pieceBytes_(std::min(elementBytes_, granule)),
        offset_(asInteger(builder_, getLoadStorePointerOperand(access))) {}

  void store(Value* value, unsigned component) {
    for (uint64_t done = 0; done < elementBytes_; done += pieceBytes_) {
      Value* piece =
          isWhole() ? value
                    : builder_.CreateTrunc(
                          builder_.CreateLShr(builder_.CreateBitOrPointerCast(value, integer(elementBytes_)), 8 * done),
                          integer(pieceBytes_));
      describe(builder_.CreateStore(piece, addressOf(component, done), access_->isVolatile()));
    }
  }

  Value* load(unsigned component) {
    SmallVector<Value*> pieces;
    for (uint64_t done = 0; done < elementBytes_; done += pieceBytes_) {
      Value* piece = describe(builder_.CreateLoad(isWhole() ? element_ : integer(pieceBytes_),
                                                  addressOf(component, done), access_->isVolatile()));
      // An unset half must not spoil the other.
      pieces.push_back(isWhole()
                           ? piece
                           : builder_.CreateShl(
                                 builder_.CreateZExt(builder_.CreateFreeze(piece), integer(elementBytes_)), 8 * done));
    }
    return builder_.CreateBitOrPointerCast(builder_.CreateOr(pieces), element_);
  }

 private:
  bool isWhole() const { return pieceBytes_ == elementBytes_; }
  Type* integer(uint64_t bytes) { return builder_.getIntNTy(8 * bytes); }

  Instruction* describe(Instruction* piece) const {
    piece->setMetadata(kAgreed, pieceBytes_ == granule_ ? access_->getMetadata(kAgreed) : nullptr);
    return piece;
  }

  Value* addressOf(unsigned component, uint64_t within) {
    Value* offset = builder_.CreateAdd(offset_, builder_.getInt64(component * elementBytes_ + within - kOrigin));
    if (pieceBytes_ == granule_) {
      return builder_.CreatePtrAdd(own_, builder_.CreateMul(offset, count_));
    }
    Value* start = builder_.CreatePtrAdd(own_, builder_.CreateMul(builder_.CreateAnd(offset, -granule_), count_));
    return builder_.CreatePtrAdd(start, builder_.CreateAnd(offset, granule_ - 1));
  }

  Instruction* access_;
  Builder builder_;
  Value* own_;
  Value* count_;
  const uint64_t granule_;
  Type* element_;
  const uint64_t elementBytes_;
  const uint64_t pieceBytes_;
  Value* offset_;
};

}  // namespace

uint64_t prepareToInterleave(const PrivateFamily& family, const DenseMap<const BasicBlock*, double>& frequencies) {
  const auto plain = filter_to_vector(family.accesses, IsaPred<LoadInst, StoreInst>);
  const auto calls = filter_to_vector(family.accesses, IsaPred<MemIntrinsic>);
  std::map<uint64_t, double> weights;
  for (const Instruction* access : plain) {
    weights[std::min(elementBytesOf(*access), kLargestGranule)] +=
        frequencies.lookup_or(access->getParent(), 1) * componentsOf(getLoadStoreType(access));
  }
  if (family.escapes || family.isMixed || weights.empty() || weights.contains(0)) {
    return 0;
  }
  const uint64_t granule = max_element(weights, less_second())->first;
  const auto straddles = [&](const Instruction* access) {
    return getLoadStoreAlignment(access) < std::min(elementBytesOf(*access), granule);
  };
  const auto piecesOf = [&](const Instruction* call) {
    return pieceBytesOf(*cast<MemIntrinsic>(call), family, granule);
  };
  if (any_of(plain, straddles) || !all_of(calls, piecesOf)) {
    return 0;
  }
  for (Instruction* call : calls) {
    expand(cast<MemIntrinsic>(call), piecesOf(call));
  }
  return granule;
}

Value* madeUpAddress(Type* pointerType, uint64_t offset) {
  return ConstantExpr::getIntToPtr(ConstantInt::get(Type::getInt64Ty(pointerType->getContext()), kOrigin + offset),
                                   pointerType);
}

void interleaveAccess(Instruction* access, Value* own, Value* count, uint64_t granule) {
  InterleavedAccess pieces(access, own, count, granule);
  Builder builder(access);
  Type* type = getLoadStoreType(access);
  Value* loaded = PoisonValue::get(type);
  for (const unsigned component : seq(componentsOf(type))) {
    if (auto* store = dyn_cast<StoreInst>(access)) {
      Value* value = store->getValueOperand();
      pieces.store(type->isVectorTy() ? builder.CreateExtractElement(value, component) : value, component);
    } else {
      Value* value = pieces.load(component);
      loaded = type->isVectorTy() ? builder.CreateInsertElement(loaded, value, component) : value;
    }
  }
  if (isa<LoadInst>(access)) {
    access->replaceAllUsesWith(loaded);
  }
  access->eraseFromParent();
}

}  // namespace weft::compiler
