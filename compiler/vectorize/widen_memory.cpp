#include <llvm/Analysis/VectorUtils.h>

#include "compiler/cost/lowering.h"
#include "compiler/cost/tuning.h"
#include "compiler/vectorize/addresses.h"
#include "compiler/vectorize/look_up.h"
#include "compiler/vectorize/widen.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr int64_t kWordBytes = 4;
constexpr int64_t kLongestBlendedStore = 128;
static_assert(kLongestBlendedStore <= kArenaMargin);

/// What widening a load and widening a store have in common.
class AccessWidener {
 protected:
  AccessWidener(BundleBuilder& builder, Instruction& access, const Mask& mask)
      : builder_(builder),
        ir_(builder.ir),
        access_(access),
        mask_(mask),
        addresses_(builder, getLoadStorePointerOperand(&access), mask),
        vector_{access, builder.shapes, target(), lanes(), !mask.isFull()},
        lowering_(vector_.lowering()),
        type_(getLoadStoreType(&access)),
        wideType_(type_->isAggregateType() ? nullptr : builder.wideType(type_)),
        bytes_(access.getDataLayout().getTypeStoreSize(type_)),
        elementBits_(access.getDataLayout().getTypeSizeInBits(type_->getScalarType())),
        alignment_(commonAlignment(getLoadStoreAlignment(&access), bytes_)) {}

  const Target& target() const { return builder_.kernel.target; }
  unsigned lanes() const { return builder_.bundle.lanes; }
  bool canMask() const { return target().canMaskAccess(elementBits_); }

  /// One element for each lane, even of an OpenCL vector.
  Type* wordsType() const { return type_->isVectorTy() ? builder_.wideType(ir_.getIntNTy(8 * bytes_)) : wideType_; }

  /// Gives a new access what the original says of aliasing.
  Instruction* describe(Instruction* wide) const {
    wide->copyMetadata(access_, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias, LLVMContext::MD_tbaa});
    return wide;
  }

  /// The lowest address of a part whose lanes run backwards.
  Value* startOfReversed(Part part) {
    return ir_.CreatePtrAdd(addresses_.start(part), ir_.getInt64(-bytes_ * (lanes() - 1)));
  }
  Value* reversed(Value* vector) { return vector ? ir_.CreateVectorReverse(vector) : nullptr; }

  /// Whether a vector that is not one run is probably two, as where a tile is filled by `tile[i / 18][i % 18]`.
  bool mayBeTwoRuns() const {
    return builder_.kernel.isThorough() && lanes() > tuning::kTooFewForTwoRuns && wrapsAround(access_, builder_.shapes);
  }

  Addresses::Run testRun(Part part) {
    // A clamp bites at the ends of a vector, often in lanes that are inactive anyway.
    const bool mayBeClamped = lowering_ == Lowering::LikelyRun && !mask_.isFull() && !mayBeTwoRuns();
    return scratchIfEmpty(addresses_.testRun(part, bytes_, mayBeClamped ? lanes() / 2 : 0));
  }

  /// A run with no member may start in an unmapped page, which is slow to touch even with an empty mask. Such an
  /// access touches no byte, so it may be longer than the scratch memory.
  Addresses::Run scratchIfEmpty(Addresses::Run run) {
    if (!mask_.isFull() && driftsWhenInactive(access_, builder_.shapes)) {
      run.start = builder_.addressOrScratch(anyOf(ir_, {run.members}), run.start);
    }
    return run;
  }

  /// The addresses of a contiguous part, for a CPU that cannot mask it.
  SmallVector<Value*> lanesOfRun(Value* start, Value* active) {
    return map_to_vector(seq(lanes()), [&](unsigned lane) {
      return builder_.addressOrScratch(ir_.CreateExtractElement(active, lane),
                                       ir_.CreatePtrAdd(start, ir_.getInt64(lane * bytes_)));
    });
  }

  BundleBuilder& builder_;
  Builder& ir_;
  Instruction& access_;
  const Mask& mask_;
  Addresses addresses_;
  const VectorAccess vector_;
  const Lowering lowering_;
  Type* const type_;
  Type* const wideType_;
  const int64_t bytes_;
  const unsigned elementBits_;
  const Align alignment_;
};

class LoadWidener : AccessWidener {
 public:
  LoadWidener(BundleBuilder& builder, LoadInst& load, const Mask& mask) : AccessWidener(builder, load, mask) {}

  Value* emitLead(unsigned row) {
    return loadOne(builder_.addressOrScratch(mask_.anyInRow(ir_, row), addresses_.start({row, 0})));
  }

  Value* emitVector(Part part) {
    switch (lowering_) {
      case Lowering::Run:
        return loadRun(addresses_.start(part), mask_.of(part));
      case Lowering::ReversedRun:
        return reversed(loadRun(startOfReversed(part), reversed(mask_.of(part))));
      case Lowering::LikelyRun:
        return loadRunOrGather(part);
      case Lowering::PossibleRun:
        return builder_.kernel.isThorough() ? loadRunOrGather(part) : gather(part);
      case Lowering::Interleaved:
        return loadInterleaved(part);
      case Lowering::Table:
        return loadFromTable(builder_, cast<LoadInst>(access_), part, mask_, [&] { return gather(part); });
      case Lowering::Window:
        return loadWindowsOrGather(part);
      case Lowering::Agreed:
        return loadAgreed(part);
      case Lowering::EachLane:
        return loadEach(addresses_.lanes(part));
      default:
        return gather(part);
    }
  }

 private:
  Value* loadOne(Value* address) {
    Instruction* clone = access_.clone();
    clone->setOperand(0, address);
    clone->dropUnknownNonDebugMetadata();
    return describe(ir_.Insert(clone, access_.getName()));
  }

  Value* loadEach(ArrayRef<Value*> addresses) {
    auto values = map_to_vector(addresses, [&](Value* address) { return loadOne(address); });
    if (componentsOf(type_) != 3) {
      return builder_.join(values);
    }
    // Four components are far cheaper to transpose than three.
    for (Value*& value : values) {
      value = ir_.CreateShuffleVector(value, createSequentialMask(0, 3, 1));
    }
    return leadingComponents(builder_.join(values));
  }

  /// As many of each lane's components as the load has.
  Value* leadingComponents(Value* wide) {
    return builder_.interleave(
        map_to_vector(seq(componentsOf(type_)), [&](unsigned index) { return builder_.component(wide, index); }));
  }

  Value* loadWhole(Value* start) {
    return describe(ir_.CreateAlignedLoad(wideType_, start, alignment_, access_.isVolatile()));
  }

  Value* loadRun(Value* start, Value* active) {
    if (!active) {
      return loadWhole(start);
    }
    if (canMask()) {
      return describe(ir_.CreateMaskedLoad(wideType_, start, alignment_, builder_.spread(active, wideType_),
                                           Constant::getNullValue(wideType_)));
    }
    // A page that holds one active lane can be read all over.
    Value* inPage = ir_.CreateAnd(ir_.CreatePtrToInt(start, ir_.getInt32Ty()), kPageBytes - 1);
    Value* fits = ir_.CreateICmpSLE(inPage, ir_.getInt32(kPageBytes - bytes_ * lanes()));
    return builder_.choose(
        ir_.CreateAnd(fits, anyOf(ir_, {active})), [&] { return ir_.CreateFreeze(loadWhole(start)); },
        [&] { return loadEach(lanesOfRun(start, active)); });
  }

  Value* loadRunOrGather(Part part) {
    const Addresses::Run run = testRun(part);
    return builder_.choose(
        run.holds, [&] { return loadRun(run.start, mask_.of(part)); },
        [&] { return canMask() && mayBeTwoRuns() ? loadRunsOrGather(part, run) : loadWindowsOrGather(part); });
  }

  Value* loadWindowsOrGather(Part part) {
    const auto otherwise = [&] { return gather(part); };
    return vector_.mayLieInWindow() ? loadFromWindows(builder_, cast<LoadInst>(access_), part, mask_, otherwise)
                                    : otherwise();
  }

  Value* loadAgreed(Part part) {
    const bool isPrivate = getLoadStoreAddressSpace(&access_) == kPrivate;
    const Addresses::Run run = addresses_.testRunOfActive(part, isPrivate ? bytes_ : 0);
    const auto loadForAll = [&] {
      Value* value = loadOne(run.start);
      return builder_.interleave(map_to_vector(seq(componentsOf(type_)), [&](unsigned index) {
        return builder_.broadcast(type_->isVectorTy() ? ir_.CreateExtractElement(value, index) : value);
      }));
    };
    return builder_.choose(
        mask_.isFull() ? run.holds : ir_.CreateAnd(run.holds, anyOf(ir_, {mask_.of(part)})),
        [&] { return isPrivate ? loadRun(run.start, mask_.of(part)) : loadForAll(); }, [&] { return gather(part); });
  }

  Value* loadRunsOrGather(Part part, const Addresses::Run& first) {
    const Addresses::Run second = addresses_.testRest(first, bytes_);
    return builder_.choose(
        second.holds,
        [&] {
          Value* head = loadRun(first.start, first.members);
          return builder_.blend(first.members, head, loadRun(second.start, second.members));
        },
        [&] { return loadWindowsOrGather(part); });
  }

  /// Loads all that lies between the first lane and the last, and picks from it.
  Value* loadInterleaved(Part part) {
    const int elementBytes = elementBits_ / 8;
    const int stride = *builder_.shapes.of(access_.getOperand(0)).lanes.amount / elementBytes;
    const int components = componentsOf(type_);
    const int length = stride * (lanes() - 1) + components;
    const int pieceLength = std::min<int>(bit_floor<unsigned>(length), target().vectorBits / elementBits_);
    // The last piece is moved back to end at the last lane, since what lies beyond may not be there.
    const int overlap = alignTo(length, pieceLength) - length;
    const int lastStart = length + overlap - pieceLength;
    SmallVector<Value*> pieces;
    for (int first = 0; first < length; first += pieceLength) {
      Value* address =
          ir_.CreatePtrAdd(addresses_.start(part), ir_.getInt64(std::min(first, length - pieceLength) * elementBytes));
      pieces.push_back(describe(
          ir_.CreateAlignedLoad(FixedVectorType::get(type_->getScalarType(), pieceLength), address, Align(1))));
    }
    return ir_.CreateShuffleVector(pieces.size() == 1 ? pieces.front() : concatenateVectors(ir_, pieces),
                                   map_to_vector(seq<int>(lanes() * components), [&](int index) {
                                     const int source = index / components * stride + index % components;
                                     return source + (source >= lastStart ? overlap : 0);
                                   }));
  }

  Value* gather(Part part) {
    switch (vector_.scatteredLowering()) {
      case Lowering::Gather:
        return ir_.CreateBitCast(gatherAs(wordsType(), addresses_.vector(part), part), wideType_);
      case Lowering::GatherWords:
        return gatherWords(part);
      default:
        return loadEach(addresses_.lanes(part));
    }
  }

  Value* gatherAs(Type* type, Value* addresses, Part part) {
    return describe(ir_.CreateMaskedGather(type, addresses, Align(1), mask_.of(part), Constant::getNullValue(type)));
  }

  /// No CPU gathers less than a word, so each lane takes the word around its value.
  Value* gatherWords(Part part) {
    const Addresses::Words around = addresses_.wordsAround(part, bytes_);
    Value* words = ir_.CreateFreeze(gatherAs(builder_.wideType(ir_.getInt32Ty()), around.addresses, part));
    Value* padded = ir_.CreateBitCast(ir_.CreateLShr(words, ir_.CreateShl(around.bytesBefore, 3)),
                                      FixedVectorType::get(type_->getScalarType(), lanes() * 32 / elementBits_));
    return bytes_ == kWordBytes ? padded : leadingComponents(padded);
  }
};

class StoreWidener : AccessWidener {
 public:
  StoreWidener(BundleBuilder& builder, StoreInst& store, const Mask& mask)
      : AccessWidener(builder, store, mask), value_(store.getValueOperand()) {}

  void emit(Part part) {
    switch (lowering_) {
      case Lowering::Scalar:
        storeAnyOne(part);
        break;
      case Lowering::Run:
        storeRun(builder_.vector(value_, part), addresses_.start(part), mask_.of(part));
        break;
      case Lowering::ReversedRun:
        storeRun(reversed(builder_.vector(value_, part)), startOfReversed(part), reversed(mask_.of(part)));
        break;
      case Lowering::Agreed:
      case Lowering::LikelyRun: {
        const Addresses::Run run =
            lowering_ == Lowering::Agreed ? scratchIfEmpty(addresses_.testRunOfActive(part, bytes_)) : testRun(part);
        emitIf(
            ir_, run.holds, [&] { storeRun(builder_.vector(value_, part), run.start, mask_.of(part)); },
            [&] { storeRunsOrScatter(part, run); });
        break;
      }
      default:
        scatter(part);
    }
  }

 private:
  void storeOne(Value* value, Value* address) {
    Instruction* clone = access_.clone();
    clone->setOperand(0, value);
    clone->setOperand(1, address);
    ir_.Insert(clone);
  }

  /// Lanes that store to one place either agree or race, so any active one will do.
  void storeAnyOne(Part part) {
    if (builder_.isSameInLanes(value_)) {
      if (part.column == 0) {
        emitIf(ir_, mask_.anyInRow(ir_, part.row),
               [&] { storeOne(builder_.lead(value_, part.row), addresses_.start(part)); });
      }
    } else if (mask_.isFull()) {
      storeOne(builder_.lane(value_, part, lanes() - 1), addresses_.start(part));
    } else {
      emitIf(ir_, anyOf(ir_, {mask_.of(part)}),
             [&] { storeOne(builder_.lane(value_, part, firstOf(ir_, mask_.of(part))), addresses_.start(part)); });
    }
  }

  /// Whether no other thread can touch what lies within a vector of an active lane, so that it may be written back.
  bool ownsSurroundings() const {
    const unsigned space = getLoadStoreAddressSpace(&access_);
    return (space == kLocal || space == kPrivate) && bytes_ * lanes() <= kLongestBlendedStore;
  }

  void storeRun(Value* wide, Value* start, Value* active) {
    auto storeWhole = [&] { describe(ir_.CreateAlignedStore(wide, start, alignment_, access_.isVolatile())); };
    auto storeActive = [&] {
      if (canMask()) {
        describe(ir_.CreateMaskedStore(wide, start, alignment_, builder_.spread(active, wideType_)));
        return;
      }
      const unsigned components = componentsOf(type_);
      for (const auto& [lane, address] : enumerate(lanesOfRun(start, active))) {
        storeOne(type_->isVectorTy()
                     ? ir_.CreateShuffleVector(wide, createSequentialMask(lane * components, components, 0))
                     : ir_.CreateExtractElement(wide, lane),
                 address);
      }
    };
    if (!active) {
      storeWhole();
    } else if (target().hasMaskRegisters) {
      storeActive();
    } else if (ownsSurroundings()) {
      Value* place = builder_.addressOrScratch(anyOf(ir_, {active}), start);
      Value* old = ir_.CreateFreeze(ir_.CreateAlignedLoad(wideType_, place, alignment_));
      ir_.CreateAlignedStore(builder_.blend(active, wide, old), place, alignment_);
    } else {
      // Without mask registers a masked store is slow, whatever its mask.
      emitIf(ir_, allOf(ir_, {active}), storeWhole, [&] { emitIf(ir_, anyOf(ir_, {active}), storeActive); });
    }
  }

  void storeRunsOrScatter(Part part, const Addresses::Run& first) {
    if (!(target().hasMaskRegisters || ownsSurroundings()) || !mayBeTwoRuns()) {
      scatter(part);
      return;
    }
    const Addresses::Run second = addresses_.testRest(first, bytes_);
    emitIf(
        ir_, second.holds,
        [&] {
          storeRun(builder_.vector(value_, part), first.start, first.members);
          storeRun(builder_.vector(value_, part), second.start, second.members);
        },
        [&] { scatter(part); });
  }

  void scatter(Part part) {
    if (vector_.scatteredLowering() == Lowering::Gather) {
      describe(ir_.CreateMaskedScatter(ir_.CreateBitCast(builder_.vector(value_, part), wordsType()),
                                       addresses_.vector(part), alignment_, mask_.of(part)));
      return;
    }
    emitIf(ir_, mask_.isFull() ? ir_.getTrue() : anyOf(ir_, {mask_.of(part)}), [&] {
      for (const auto& [lane, address] : enumerate(addresses_.lanes(part))) {
        storeOne(builder_.lane(value_, part, lane), address);
      }
    });
  }

  Value* value_;
};

}  // namespace

void widenLoad(BundleBuilder& builder, LoadInst& load, const Mask& mask) {
  const Mask users = builder.rowsOf(&load) == 1 ? mask.acrossRows(builder.ir) : mask;
  prefetchAhead(builder, load);
  if (mask.isFull() && runsDownRows(load, builder.shapes)) {
    loadTransposed(builder, load);
    return;
  }
  LoadWidener widener(builder, load, users);
  builder.define(
      &load, [&](unsigned row) { return widener.emitLead(row); }, [&](Part part) { return widener.emitVector(part); });
}

void widenStore(BundleBuilder& builder, StoreInst& store, const Mask& mask) {
  if (mask.isFull() && runsDownRows(store, builder.shapes)) {
    storeTransposed(builder, store);
    return;
  }
  const unsigned rows = std::max(builder.rowsOf(store.getPointerOperand()), builder.rowsOf(store.getValueOperand()));
  const Mask writers = rows == 1 ? mask.acrossRows(builder.ir) : mask;
  prefetchAhead(builder, store);
  StoreWidener widener(builder, store, writers);
  for (const Part part : builder.parts(rows)) {
    widener.emit(part);
  }
}

}  // namespace weft::compiler
