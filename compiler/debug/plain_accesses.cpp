#include "compiler/debug/plain_accesses.h"

#include <llvm/IR/MDBuilder.h>

#include "compiler/entry/input_values.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr uint64_t kMostCells = 4;
/// The next work-items mostly touch the next cells, but too few in a row for the processor to see it.
constexpr uint64_t kPrefetchBytes = 16 * sizeof(Cell);

bool isLocal(const CheckedAccess& access) { return addressSpaceOf(access.pointer()) == kLocal; }

}  // namespace

uint64_t PlainAccesses::shiftOf(const CheckedAccess& access) const {
  return isLocal(access) ? code_.localShift : code_.globalShift;
}

uint64_t PlainAccesses::cellsOf(const CheckedAccess& access) const {
  return divideCeil(*access.knownBytes(), uint64_t{1} << shiftOf(access));
}

bool PlainAccesses::canPassShared(const CheckedAccess& access) const {
  if (!is_contained({kLocal, kGlobal}, addressSpaceOf(access.pointer())) ||
      !is_contained({CheckedSite::kReads, CheckedSite::kWrites}, access.flags & ~CheckedSite::kGuessed)) {
    return false;
  }
  const uint64_t bytes = *access.knownBytes();
  return isPowerOf2_64(bytes) && bytes <= access.alignment.value() && cellsOf(access) <= kMostCells &&
         (!isLocal(access) || bytes == access.components() << code_.componentShift);
}

void PlainAccesses::leaveIf(Value* condition, BasicBlock* target, bool isLikely) {
  BasicBlock* next = newBlock(ir_, "plain");
  MDBuilder weights(ir_.getContext());
  ir_.CreateCondBr(condition, target, next,
                   isLikely ? weights.createBranchWeights(8, 1) : weights.createUnlikelyBranchWeights());
  ir_.SetInsertPoint(next);
}

Value* PlainAccesses::word(Value* record, size_t offset) { return loadField(ir_, ir_.getInt64Ty(), record, offset); }

Value* PlainAccesses::link(Value* record, size_t offset) {
  return loadField(ir_, ir_.getPtrTy(kGlobal), record, offset);
}

void PlainAccesses::requireWithin(const Question& question, uint64_t flags) {
  const CheckedObjects::Fields object = objects_.fieldsOf(ir_, question.object);
  // This is the same for most accesses to one object, which leaves each a single comparison.
  Value* limit = ir_.CreateSelect(
      ir_.CreateICmpEQ(object.flags, ir_.getInt64(flags)),
      ir_.CreateBinaryIntrinsic(Intrinsic::usub_sat, object.bytes, ir_.CreateSub(question.bytes, ir_.getInt64(1))),
      ir_.getInt64(0));
  Value* offset = ir_.CreateSub(ir_.CreatePtrToInt(question.access.pointer(), ir_.getInt64Ty()), object.begin);
  leaveIf(ir_.CreateICmpUGE(offset, limit), doubt_);
}

void PlainAccesses::passUnshared(const Question& question, BasicBlock* doubt) {
  doubt_ = doubt;
  requireWithin(question, 0);
}

Value* PlainAccesses::findLocalCell(Value* piece) {
  Value* index = ir_.CreateAdd(piece, ir_.CreateUDiv(piece, ir_.getInt64(kLocalCellsInRow)));
  Value* cells = link(group_, offsetof(GroupRecord, localCells));
  leaveIf(ir_.CreateIsNull(cells), doubt_);
  return ir_.CreatePtrAdd(cells, ir_.CreateMul(index, ir_.getInt64(sizeof(Cell))));
}

Value* PlainAccesses::findGlobalCell(Value* piece) {
  const auto element = [&](Value* node, unsigned shift, unsigned bits, uint64_t bytes) {
    Value* index = ir_.CreateAnd(ir_.CreateLShr(piece, shift), maskTrailingOnes<uint64_t>(bits));
    return ir_.CreatePtrAdd(node, ir_.CreateMul(index, ir_.getInt64(bytes)));
  };
  Value* node = link(group_, offsetof(GroupRecord, globalCells));
  for (const unsigned level : reverse(seq(CellDirectory::kLevels))) {
    node = link(element(node, CellDirectory::shiftAt(level), CellDirectory::kLinkBits, sizeof(void*)), 0);
  }
  leaveIf(ir_.CreateICmpEQ(node, link(group_, offsetof(GroupRecord, nowhere))), doubt_);
  return element(node, 0, CellDirectory::kLeafBits, sizeof(Cell));
}

/// As `CheckedGroup::isOpen`. Local cells have no touch of a group with a higher number.
void PlainAccesses::leaveIfOpen(Value* slot, size_t since, bool isLocal, BasicBlock* ifOpen) {
  BasicBlock* settled = newBlock(ir_, "settled");
  Value* when = word(slot, offsetof(TouchSlot, when));
  if (!isLocal) {
    Value* age = ir_.CreateSub(when, word(group_, offsetof(GroupRecord, launchStart)));
    leaveIf(ir_.CreateICmpUGE(age, word(group_, offsetof(GroupRecord, launchLength))), settled, true);
    Value* difference = ir_.CreateXor(when, word(calls_.item(), offsetof(CheckedItem, now)));
    leaveIf(ir_.CreateICmpUGE(difference, ir_.getInt64(startOfGroup(1))), ifOpen);
  }
  leaveIf(ir_.CreateICmpULT(when, word(group_, since)), settled, isLocal);
  Value* item = ir_.CreateAnd(word(slot, offsetof(TouchSlot, who)), kMaxGroupSize - 1);
  leaveIf(ir_.CreateICmpNE(item, word(calls_.item(), offsetof(CheckedItem, number))), ifOpen);
  ir_.CreateBr(settled);
  ir_.SetInsertPoint(settled);
}

/// Only the checker gives a first read of unset memory its origin, or reports one that leaves the group.
void PlainAccesses::passOrigins(const Question& question, Value* localOffset) {
  const CheckedAccess& access = question.access;
  constexpr Align kAlignment = Align::Of<UnsetOrigin>();
  Type* type = FixedVectorType::get(ir_.getInt32Ty(), access.components());
  const auto load = [&](Value* from) { return ir_.CreateAlignedLoad(type, from, kAlignment); };
  const bool writes = access.has(CheckedSite::kWrites);
  if (!localOffset) {
    if (writes && question.origins) {
      leaveIf(ir_.CreateOrReduce(ir_.CreateIsNotNull(load(question.origins))), doubt_);
    }
    return;
  }
  Value* remembered = ir_.CreateGEP(ir_.getInt32Ty(), link(group_, offsetof(GroupRecord, localOrigins)),
                                    ir_.CreateLShr(localOffset, code_.componentShift));
  if (writes) {
    ir_.CreateAlignedStore(question.origins ? load(question.origins) : cast<Value>(Constant::getNullValue(type)),
                           remembered, kAlignment);
    return;
  }
  Value* origins = load(remembered);
  leaveIf(ir_.CreateOrReduce(ir_.CreateICmpEQ(origins, ConstantInt::get(type, kNeverSet))), doubt_);
  if (question.origins) {
    ir_.CreateAlignedStore(origins, question.origins, kAlignment);
  }
}

void PlainAccesses::remember(Value* slot, AtomicOrdering ordering) {
  const auto store = [&](Value* value, size_t offset) {
    return ir_.CreateStore(value, ir_.CreatePtrAdd(slot, ir_.getInt64(offset)));
  };
  Value* now = word(calls_.item(), offsetof(CheckedItem, now));
  Value* who =
      ir_.CreateAdd(word(group_, offsetof(GroupRecord, firstWho)), word(calls_.item(), offsetof(CheckedItem, number)));
  store(ir_.CreateAdd(who, ir_.getInt64(Touch::whoOf(0, calls_.siteCount(), 0))), offsetof(TouchSlot, who));
  store(now, offsetof(TouchSlot, when))->setAtomic(ordering);
}

void PlainAccesses::passShared(const Question& question, BasicBlock* doubt) {
  const CheckedAccess& access = question.access;
  const bool inLocal = isLocal(access);
  const bool writes = access.has(CheckedSite::kWrites);
  doubt_ = doubt;
  requireWithin(question, CheckedObject::kShared | (inLocal ? uint64_t{CheckedObject::kLocal} : 0));
  group_ = link(calls_.item(), offsetof(CheckedItem, group));

  Value* offset = ir_.CreatePtrToInt(access.pointer(), ir_.getInt64Ty());
  if (inLocal) {
    offset = ir_.CreateSub(offset, ir_.CreatePtrToInt(kernel_.input(Input::LocalArena), ir_.getInt64Ty()));
  }
  // The cells lie side by side only if the pointer is aligned as it claims.
  Value* piece = ir_.CreateAnd(ir_.CreateLShr(offset, shiftOf(access)), -cellsOf(access));
  Value* first = inLocal ? findLocalCell(piece) : findGlobalCell(piece);
  const auto slots = [&](size_t slot) {
    return map_to_vector(seq(cellsOf(access)), [&](uint64_t cell) {
      return ir_.CreatePtrAdd(first, ir_.getInt64(cell * sizeof(Cell) + slot));
    });
  };
  const SmallVector<Value*> lastWrites = slots(offsetof(Cell, write));
  const SmallVector<Value*> firstReads = slots(offsetof(Cell, read));
  const size_t lastFence = inLocal ? offsetof(GroupRecord, lastLocalFence) : offsetof(GroupRecord, lastGlobalFence);
  for (Value* slot : concat<Value* const>(lastWrites, ArrayRef(firstReads).take_front(writes ? kMostCells : 0))) {
    leaveIfOpen(slot, lastFence, inLocal, doubt_);
  }
  passOrigins(question, inLocal ? offset : nullptr);

  if (!inLocal) {
    ir_.CreateIntrinsic(
        Intrinsic::prefetch, {first->getType()},
        {ir_.CreatePtrAdd(first, ir_.getInt64(kPrefetchBytes)), ir_.getInt32(1), ir_.getInt32(3), ir_.getInt32(1)});
  }
  if (writes && !inLocal) {
    // Another thread that finds the write must find its value too, to tell whether it writes the same.
    ir_.Insert(access.instruction->clone());
  }
  for (Value* slot : writes ? lastWrites : firstReads) {
    if (writes) {
      remember(slot, inLocal ? AtomicOrdering::NotAtomic : AtomicOrdering::Release);
      continue;
    }
    BasicBlock* next = newBlock(ir_, "read");
    leaveIfOpen(slot, offsetof(GroupRecord, lastOpening), inLocal, next);
    remember(slot, AtomicOrdering::NotAtomic);
    ir_.CreateBr(next);
    ir_.SetInsertPoint(next);
  }
}

}  // namespace weft::compiler
