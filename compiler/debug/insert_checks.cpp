#include "compiler/debug/insert_checks.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/checks.h"
#include "compiler/debug/checked_objects.h"
#include "compiler/debug/source_lines.h"
#include "compiler/entry/input_values.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/bind_inputs.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr uint64_t kLargestGranule = 4;

struct Access {
  Instruction* instruction;
  unsigned pointerOperand;
  llvm::WeakTrackingVH bytes;
  Align alignment;
  uint64_t flags;

  Value* pointer() const { return instruction->getOperand(pointerOperand); }
};

SmallVector<Access, 2> accessesOf(Instruction& instruction) {
  auto sizeOf = [&](Type* type) {
    return Builder(&instruction).getInt64(instruction.getDataLayout().getTypeStoreSize(type));
  };
  const uint64_t atomic = instruction.isAtomic() ? uint64_t{CheckedSite::kAtomic} : 0;
  if (isa<LoadInst, StoreInst>(instruction)) {
    const bool stores = isa<StoreInst>(instruction);
    return {{&instruction, stores ? 1U : 0U, sizeOf(getLoadStoreType(&instruction)),
             getLoadStoreAlignment(&instruction), atomic | (stores ? CheckedSite::kWrites : CheckedSite::kReads)}};
  }
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    return {{&instruction, 0, sizeOf(instruction.getOperand(1)->getType()), Align(kLargestGranule),
             atomic | CheckedSite::kReads | CheckedSite::kWrites}};
  }
  SmallVector<Access, 2> accesses;
  if (const auto* copy = dyn_cast<MemTransferInst>(&instruction)) {
    accesses.push_back({&instruction, 1, copy->getLength(), copy->getSourceAlign().valueOrOne(), CheckedSite::kReads});
  }
  if (const auto* call = dyn_cast<MemIntrinsic>(&instruction)) {
    accesses.push_back({&instruction, 0, call->getLength(), call->getDestAlign().valueOrOne(), CheckedSite::kWrites});
  }
  return accesses;
}

class Instrumenter {
 public:
  explicit Instrumenter(Kernel& kernel)
      : kernel_(kernel),
        ir_(&*kernel.body->getEntryBlock().getFirstNonPHIOrDbgOrAlloca()),
        objects_(kernel, &*ir_.GetInsertPoint()) {}

  void run() {
    const SmallVector<Instruction*> original = collect<Instruction>(*kernel_.body);
    SmallVector<Access> accesses;
    for (Instruction* instruction : original) {
      append_range(accesses, accessesOf(*instruction));
    }
    erase_if(accesses, [&](const Access& access) { return objects_.isInternal(access.pointer()); });
    for_each(accesses, [&](const Access& access) { narrowGranule(access); });
    // Checks split blocks and change pointers, so every object is found first.
    const auto objects = map_to_vector(accesses, [&](const Access& access) { return objects_.of(access.pointer()); });

    emitPrologue();
    for (Instruction* instruction : original) {
      reportIfWaiting(*instruction);
    }
    for (const auto& [access, object] : zip_equal(accesses, objects)) {
      check(access, object);
    }
  }

 private:
  Value* callHook(size_t hook, Type* result, SmallVector<Value*> arguments) {
    Value* checks = kernel_.input(Input::Checks);
    arguments.insert(arguments.begin(), checks);
    auto* type =
        FunctionType::get(result, map_to_vector(arguments, [](Value* each) { return each->getType(); }), false);
    return ir_.CreateCall(type, loadField(ir_, ir_.getPtrTy(), checks, hook), arguments);
  }

  Value* copyToStack(ArrayRef<Value*> values) {
    Value* array = newVariable(ir_, ArrayType::get(values.front()->getType(), values.size()));
    for (const auto& [index, value] : enumerate(values)) {
      ir_.CreateStore(value, ir_.CreateConstGEP1_64(value->getType(), array, index));
    }
    return array;
  }

  Value* axesOf(Input input) {
    return copyToStack(map_to_vector(
        seq(3U), [&](unsigned axis) { return ir_.CreateZExt(kernel_.input(input, axis), ir_.getInt64Ty()); }));
  }

  void emitPrologue() {
    item_ = emitLinearPosition(ir_, kernel_);
    callHook(offsetof(Checks, enter), ir_.getVoidTy(), {axesOf(Input::GroupId), axesOf(Input::TileSize)});
  }

  void reportIfWaiting(Instruction& instruction) {
    ir_.SetInsertPoint(&instruction);
    if (isa<ReturnInst>(instruction)) {
      callHook(offsetof(Checks, leave), ir_.getVoidTy(), {});
    } else if (primitiveOf(&instruction) == Primitive::Barrier) {
      callHook(offsetof(Checks, barrier), ir_.getVoidTy(), {siteOf(instruction, 0, 0), item_});
    } else if (isCollective(instruction)) {
      callHook(offsetof(Checks, subGroupBarrier), ir_.getVoidTy(), {item_});
    }
  }

  void narrowGranule(const Access& access) {
    const unsigned space = access.pointer()->getType()->getPointerAddressSpace();
    const auto* argument = dyn_cast<llvm::Argument>(getUnderlyingObject(access.pointer(), 0));
    if (space == kPrivate || space == kConstant ||
        (argument && kernel_.signature.arguments[argument->getArgNo() - indexOf(Input::Parameters)].isConst &&
         space == kGlobal)) {
      return;
    }
    const auto* bytes = dyn_cast<ConstantInt>(access.bytes);
    granule_ = MinAlign(granule_, commonAlignment(access.alignment, bytes ? bytes->getZExtValue() : 0).value());
  }

  Constant* siteOf(const Instruction& instruction, uint64_t flags, uint64_t granule) {
    Constant* site = ConstantStruct::getAnon({text(describePlace(instruction)), text(sourceLineOf(instruction)),
                                              ir_.getInt64(flags), ir_.getInt64(granule)});
    return new GlobalVariable(kernel_.module, site->getType(), true, GlobalValue::PrivateLinkage, site);
  }

  Constant* text(StringRef characters) {
    Constant*& global = texts_[characters];
    return global = global ? global : ir_.CreateGlobalString(characters);
  }

  Value* isPlainlyFine(Value* object, Value* address, Value* bytes) {
    // An object that is not known reads as one that nothing is within.
    Value* isKnown = ir_.CreateIsNotNull(object);
    Value* known = ir_.CreateSelect(isKnown, object, kernel_.input(Input::Checks));
    auto field = [&](size_t offset) { return loadField(ir_, ir_.getInt64Ty(), known, offset); };
    Value* offset = ir_.CreateSub(ir_.CreatePtrToInt(address, ir_.getInt64Ty()), field(offsetof(CheckedObject, begin)));
    Value* end = ir_.CreateBinaryIntrinsic(Intrinsic::uadd_sat, offset, bytes);
    return ir_.CreateAnd({isKnown, ir_.CreateICmpULE(end, field(offsetof(CheckedObject, bytes))),
                          ir_.CreateIsNull(field(offsetof(CheckedObject, flags)))});
  }

  void check(const Access& access, Value* object) {
    Instruction* instruction = access.instruction;
    ir_.SetInsertPoint(instruction);
    Value* address = ir_.CreatePointerBitCastOrAddrSpaceCast(access.pointer(), ir_.getPtrTy());
    Value* bytes = ir_.CreateZExt(access.bytes, ir_.getInt64Ty());
    BasicBlock* before = instruction->getParent();
    ir_.SetInsertPoint(SplitBlockAndInsertIfElse(isPlainlyFine(object, address, bytes), instruction, false));
    const auto* store = dyn_cast<StoreInst>(instruction);
    Value* stored = store ? copyToStack({store->getOperand(0)}) : ConstantPointerNull::get(ir_.getPtrTy());
    Value* answer = callHook(offsetof(Checks, access), ir_.getInt8Ty(),
                             {siteOf(*instruction, access.flags, granule_), item_, object, address, bytes, stored});
    answer = ir_.CreateTrunc(answer, ir_.getInt1Ty());
    BasicBlock* asked = ir_.GetInsertBlock();

    ir_.SetInsertPoint(instruction);
    PHINode* isAllowed = ir_.CreatePHI(ir_.getInt1Ty(), 2);
    isAllowed->addIncoming(ir_.getTrue(), before);
    isAllowed->addIncoming(answer, asked);
    makeConditional(*instruction, isAllowed);
  }

  /// What is not loaded reads as zero.
  void makeConditional(Instruction& instruction, Value* isAllowed) {
    BasicBlock* skipping = instruction.getParent();
    Instruction* end = SplitBlockAndInsertIfThen(isAllowed, &instruction, false);
    BasicBlock* after = instruction.getParent();
    instruction.moveBefore(end->getIterator());
    if (!instruction.getType()->isVoidTy()) {
      PHINode* result = Builder(after, after->begin()).CreatePHI(instruction.getType(), 2);
      instruction.replaceAllUsesWith(result);
      result->addIncoming(&instruction, end->getParent());
      result->addIncoming(Constant::getNullValue(instruction.getType()), skipping);
    }
  }

  Kernel& kernel_;
  Builder ir_;
  CheckedObjects objects_;
  Value* item_ = nullptr;
  uint64_t granule_ = kLargestGranule;
  StringMap<Constant*> texts_;
};

}  // namespace

void insertChecks(Kernel& kernel) {
  // An address outside its object must not be taken for impossible.
  for (GetElementPtrInst* address : collect<GetElementPtrInst>(*kernel.body)) {
    address->dropPoisonGeneratingFlags();
  }
  Instrumenter(kernel).run();
}

}  // namespace weft::compiler
