#include "compiler/debug/insert_checks.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/debug/follow_unset.h"
#include "compiler/debug/mark_builtins.h"
#include "compiler/debug/plain_accesses.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Of the pieces of memory whose accesses the checker remembers.
constexpr uint64_t kLargestShift = 4;

class Instrumenter {
 public:
  explicit Instrumenter(Kernel& kernel)
      : kernel_(kernel),
        original_(collect<Instruction>(*kernel.body)),
        accesses_(findAccesses(*kernel.body)),
        calls_(kernel),
        objects_(kernel, calls_),
        ir_(calls_.prologue()) {}

  void run() {
    flow_ = followUnset(*kernel_.body, calls_.prologue(), objects_, accesses_);
    erase_if(accesses_, [&](const CheckedAccess& access) { return !needsCheck(access); });
    // Checks split blocks and change pointers, so all that is known of an access is found first.
    const auto objects = map_to_vector(accesses_, [&](CheckedAccess& access) { return prepare(access); });
    makeScratch();
    for (Instruction* instruction : original_) {
      reportEvent(*instruction);
    }
    for_each(flow_.uses, [&](const UnsetUse& use) { reportIfUnset(use); });
    for (const auto& [access, object] : zip_equal(accesses_, objects)) {
      check(access, object);
    }
    calls_.finish(code_);
  }

 private:
  bool needsCheck(const CheckedAccess& access) const {
    return objects_.isInternal(access.pointer()) ? access.mayBeIn(kLocal) : !access.isPlainlyInBounds();
  }

  /// Returns its object.
  Value* prepare(CheckedAccess& access) {
    if (access.has(CheckedSite::kWrites)) {
      const auto narrow = [&](uint64_t& shift, uint64_t bytes) {
        shift = std::min<uint64_t>(shift, Log2(commonAlignment(access.alignment, bytes)));
      };
      const uint64_t bytes = access.knownBytes().value_or(0);
      if (access.mayBeIn(kLocal)) {
        narrow(code_.localShift, bytes);
        narrow(code_.componentShift, bytes / access.components());
      }
      if (access.mayBeIn(kGlobal)) {
        narrow(code_.globalShift, bytes);
      }
    }
    if (objects_.isInternal(access.pointer())) {
      access.flags |= CheckedSite::kInternal;
      return ConstantPointerNull::get(ir_.getPtrTy());
    }
    access.flags |= CheckedObjects::isGuessed(access.pointer()) ? uint32_t{CheckedSite::kGuessed} : 0;
    return objects_.of(access.pointer());
  }

  void makeScratch() {
    uint64_t bytes = 4 * sizeof(double);
    for (const CheckedAccess& access : accesses_) {
      bytes = std::max(bytes, isa<MemIntrinsic>(access.instruction) ? 0 : *access.knownBytes());
    }
    Type* type = ArrayType::get(ir_.getInt8Ty(), bytes);
    scratch_ = newShareableVariable(ir_, type);
    scratch_->setAlignment(Align(kMaxAlignment));
    zeros_ = new GlobalVariable(kernel_.module, type, true, GlobalValue::PrivateLinkage, Constant::getNullValue(type));
    zeros_->setAlignment(Align(kMaxAlignment));
    fences_ = newVariable(ir_, ir_.getInt32Ty());
    ir_.CreateStore(allFences(), fences_);
  }

  Value* allFences() { return ir_.getInt32(kLocalFence | kGlobalFence); }

  Value* inScratch(Value* value) {
    ir_.CreateStore(value, scratch_);
    return scratch_;
  }

  void tell(size_t hook, ArrayRef<Value*> arguments = {}) { calls_.call(ir_, hook, ir_.getVoidTy(), arguments); }

  void reportEvent(Instruction& instruction) {
    ir_.SetInsertPoint(&instruction);
    const auto operand = [&](unsigned index) { return instruction.getOperand(index); };
    if (isa<ReturnInst>(instruction)) {
      tell(offsetof(Checks, leave));
    } else if (isGroupBarrier(instruction)) {
      // One that a collective function makes has no mark, and orders all memory.
      tell(offsetof(Checks, barrier), {calls_.site(instruction), ir_.CreateLoad(ir_.getInt32Ty(), fences_)});
      ir_.CreateStore(allFences(), fences_);
    } else if (isCollective(instruction)) {
      tell(offsetof(Checks, joinMeeting), calls_.site(instruction));
      ir_.SetInsertPoint(instruction.getNextNode());
      tell(offsetof(Checks, leaveMeeting));
    } else if (isMark(instruction, kFenceMark)) {
      ir_.CreateStore(operand(0), fences_);
      instruction.eraseFromParent();
    } else if (isMark(instruction, kImageMark)) {
      tell(offsetof(Checks, accessImage), {calls_.site(instruction, cast<ConstantInt>(operand(0))->getZExtValue()),
                                           operand(1), operand(2), inScratch(operand(3))});
      instruction.eraseFromParent();
    }
  }

  void reportIfUnset(const UnsetUse& use) {
    ir_.SetInsertPoint(use.instruction);
    ir_.SetInsertPoint(SplitBlockAndInsertIfThen(ir_.CreateIsNotNull(use.origin), use.instruction, false));
    tell(offsetof(Checks, useUnset), {calls_.site(*use.instruction, use.flags), use.origin});
  }

  /// Whether the checker mostly has nothing to say about `access`, so that a test saves the call.
  bool isMostlyUnshared(const CheckedAccess& access) const {
    const auto* argument = dyn_cast<llvm::Argument>(getUnderlyingObject(access.pointer(), 0));
    return !access.mayBeIn(kLocal) && !access.hasOrigins &&
           (!access.mayBeIn(kGlobal) ||
            (argument && kernel_.signature.arguments[argument->getArgNo() - indexOf(Input::Parameters)].isConst));
  }

  Value* ask(const Question& question) {
    const CheckedAccess& access = question.access;
    Value* none = ConstantPointerNull::get(ir_.getPtrTy());
    Value* site = calls_.site(*access.instruction, access.flags, access.components());
    Value* stored = isa<StoreInst>(access.instruction) ? inScratch(access.instruction->getOperand(0)) : none;
    Value* answer = calls_.call(
        ir_, offsetof(Checks, access), ir_.getInt8Ty(),
        {site, question.object, question.address, question.bytes, stored, question.origins ? question.origins : none});
    return ir_.CreateTrunc(answer, ir_.getInt1Ty());
  }

  /// Asks only where `pass`, a method of `PlainAccesses`, is in doubt.
  Value* askIfInDoubt(const Question& question, auto pass) {
    Instruction* instruction = question.access.instruction;
    BasicBlock* before = instruction->getParent();
    BasicBlock* after = before->splitBasicBlock(instruction, "allowed");
    before->getTerminator()->eraseFromParent();
    PHINode* isAllowed = Builder(instruction).CreatePHI(ir_.getInt1Ty(), 2);
    const auto answer = [&](Value* value) {
      isAllowed->addIncoming(value, ir_.GetInsertBlock());
      ir_.CreateBr(after);
    };
    ir_.SetInsertPoint(before);
    BasicBlock* doubt = newBlock(ir_, "doubt");
    (plain_.*pass)(question, doubt);
    answer(ir_.getTrue());
    ir_.SetInsertPoint(doubt);
    answer(ask(question));
    ir_.SetInsertPoint(instruction);
    return isAllowed;
  }

  void check(const CheckedAccess& access, Value* object) {
    Instruction* instruction = access.instruction;
    ir_.SetInsertPoint(instruction);
    Value* address = ir_.CreatePointerBitCastOrAddrSpaceCast(access.pointer(), ir_.getPtrTy());
    const Question question{access, object, address, ir_.CreateZExt(access.bytes, ir_.getInt64Ty()),
                            access.hasOrigins ? flow_.origins : nullptr};
    if (isMostlyUnshared(access)) {
      divertUnless(askIfInDoubt(question, &PlainAccesses::passUnshared), access);
    } else if (kernel_.hasFullEffort() && plain_.canPassShared(access)) {
      divertUnless(askIfInDoubt(question, &PlainAccesses::passShared), access);
    } else {
      divertUnless(ask(question), access);
    }
    if (access.acquires) {
      ir_.SetInsertPoint(instruction->getNextNode());
      tell(offsetof(Checks, acquire), address);
    }
  }

  /// A read that is refused gives zero, and a write goes nowhere. No block is split, which keeps the compile short.
  void divertUnless(Value* isAllowed, const CheckedAccess& access) {
    if (auto* call = dyn_cast<MemIntrinsic>(access.instruction)) {
      call->setLength(
          ir_.CreateSelect(isAllowed, call->getLength(), Constant::getNullValue(call->getLength()->getType())));
      return;
    }
    Value* elsewhere = access.has(CheckedSite::kWrites) ? cast<Value>(scratch_) : zeros_;
    if (access.has(CheckedSite::kWrites) && access.has(CheckedSite::kReads)) {
      inScratch(ir_.getInt64(0));
    }
    elsewhere = ir_.CreatePointerBitCastOrAddrSpaceCast(elsewhere, access.pointer()->getType());
    access.instruction->setOperand(access.pointerOperand, ir_.CreateSelect(isAllowed, access.pointer(), elsewhere));
  }

  Kernel& kernel_;
  const SmallVector<Instruction*> original_;
  SmallVector<CheckedAccess> accesses_;
  CheckCalls calls_;
  CheckedObjects objects_;
  Builder ir_;
  UnsetFlow flow_;
  CheckedCode code_{.localShift = kLargestShift, .globalShift = kLargestShift, .componentShift = kLargestShift};
  PlainAccesses plain_{ir_, kernel_, calls_, objects_, code_};
  AllocaInst* scratch_ = nullptr;
  GlobalVariable* zeros_ = nullptr;
  Value* fences_ = nullptr;
};

}  // namespace

void insertChecks(Kernel& kernel) {
  exposeAccesses(*kernel.body);
  // What a loop of unset length has computed then passes a phi, which takes the origin of the length.
  const DominatorTree dominators(*kernel.body);
  const LoopInfo loops(dominators);
  for (Loop* loop : loops) {
    formLCSSARecursively(*loop, dominators, &loops, nullptr);
  }
  Instrumenter(kernel).run();
}

}  // namespace weft::compiler
