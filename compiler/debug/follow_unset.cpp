#include "compiler/debug/follow_unset.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/cost/tuning.h"
#include "compiler/debug/cut_bits.h"
#include "compiler/debug/unset_values.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr Align kWord = Align::Of<UnsetOrigin>();

/// Whether `pointer` is into a variable that a function of the host reads, as `printf` does its arguments.
bool isHandedToHost(const Value* pointer) {
  const Value* object = getUnderlyingObject(pointer, 0);
  return isa<AllocaInst>(object) && any_of(object->users(), [](const User* user) {
           const Function* callee = isa<CallInst>(user) ? cast<CallInst>(user)->getCalledFunction() : nullptr;
           return callee && callee->isDeclaration() && !callee->isIntrinsic();
         });
}

class Follower {
 public:
  Follower(Function& function, Instruction* prologue, const CheckedObjects& objects,
           MutableArrayRef<CheckedAccess> accesses)
      : function_(function), prologue_(prologue), objects_(objects), unset_(function), ir_(function.getContext()) {
    unsigned most = 1;
    for (CheckedAccess& access : accesses) {
      accesses_[access.instruction].push_back(&access);
      most = std::max(most, access.components());
    }
    flow_.origins = newShareableVariable(prologue_, ArrayType::get(ir_.getInt32Ty(), most));
  }

  UnsetFlow run() {
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_)) {
      if (block != prologue_.GetInsertBlock()) {
        followBlock(*block);
      }
    }
    for (const auto& [phi, origins] : phis_) {
      for (const auto& [incoming, block] : zip(phi->incoming_values(), phi->blocks())) {
        origins->addIncoming(originOf(incoming), block);
      }
    }
    return std::move(flow_);
  }

 private:
  // --- Origins, which are a vector for a vector and otherwise one number

  Type* originType(unsigned components) {
    return components == 1 ? cast<Type>(ir_.getInt32Ty()) : FixedVectorType::get(ir_.getInt32Ty(), components);
  }

  Value* originOf(Value* value) {
    Value* known = origins_.lookup(value);
    return known ? known : Constant::getNullValue(originType(componentsOf(value->getType())));
  }

  static bool isSet(const Value* origin) { return isa<Constant>(origin) && cast<Constant>(origin)->isNullValue(); }

  /// Each of the new components takes the origin of any old one that it overlaps.
  Value* resize(Value* origin, unsigned components) {
    const unsigned old = componentsOf(origin->getType());
    if (old == components || isSet(origin)) {
      return old == components ? origin : Constant::getNullValue(originType(components));
    }
    if (old == 1 || components == 1) {
      return old == 1 ? ir_.CreateVectorSplat(components, origin) : ir_.CreateIntMaxReduce(origin);
    }
    Value* result = Constant::getNullValue(originType(components));
    for (const unsigned part : seq(divideCeil(old, components))) {
      const auto oldOne = [&](unsigned component) { return int(component * old / components + part); };
      result = either(result, ir_.CreateShuffleVector(origin, map_to_vector(seq(components), oldOne)));
    }
    return result;
  }

  Value* either(Value* origin, Value* other) {
    other = resize(other, componentsOf(origin->getType()));
    if (isSet(origin) || isSet(other) || origin == other) {
      return isSet(origin) ? other : origin;
    }
    return ir_.CreateBinaryIntrinsic(Intrinsic::umax, origin, other);
  }

  void requireSet(Instruction& instruction, Value* origin, uint32_t flags) {
    if (!isSet(origin)) {
      flow_.uses.push_back({&instruction, resize(origin, 1), flags});
    }
  }

  // --- Branches

  /// Holds the origin of a condition from its branch up to `join`.
  Value* pendingAt(const BasicBlock* join) {
    Value*& variable = pending_[join];
    if (!variable) {
      variable = newVariable(prologue_, ir_.getInt32Ty());
      prologue_.CreateStore(ir_.getInt32(0), variable);
    }
    return variable;
  }

  /// `origin`, or that of a condition that has led to `block`.
  Value* guarded(Value* origin, const BasicBlock* block) {
    for (const BasicBlock* join : unset_.joinsAfter(block)) {
      origin = either(origin, ir_.CreateLoad(ir_.getInt32Ty(), pendingAt(join)));
    }
    return origin;
  }

  void followBlock(BasicBlock& block) {
    const SmallVector<Instruction*> original(make_pointer_range(block));
    ir_.SetInsertPoint(block.getFirstNonPHIIt());
    Value* condition = guarded(ir_.getInt32(0), &block);
    if (unset_.isJoin(&block)) {
      condition = either(condition, ir_.CreateLoad(ir_.getInt32Ty(), pendingAt(&block)));
      ir_.CreateStore(ir_.getInt32(0), pendingAt(&block));
    }
    for (Instruction* instruction : original) {
      if (auto* phi = dyn_cast<PHINode>(instruction)) {
        followPhi(*phi, condition);
        continue;
      }
      ir_.SetInsertPoint(instruction);
      if (const auto accesses = accesses_.find(instruction); accesses != accesses_.end()) {
        followAccesses(*instruction, accesses->second);
      } else if (isa<BranchInst, SwitchInst>(instruction)) {
        followBranch(*instruction);
      } else if (unset_.mayBeUnset(instruction) && !instruction->getType()->isVoidTy()) {
        origins_[instruction] = compute(*instruction);
      }
    }
  }

  void followPhi(PHINode& phi, Value* condition) {
    if (unset_.mayBeUnset(&phi)) {
      PHINode* origins = Builder(&phi).CreatePHI(originType(componentsOf(phi.getType())), phi.getNumIncomingValues());
      phis_.emplace_back(&phi, origins);
      origins_[&phi] = either(origins, condition);
    }
  }

  void followBranch(Instruction& branch) {
    Value* origin = originOf(branch.getOperand(0));
    if (const BasicBlock* join = unset_.joinOf(branch)) {
      ir_.CreateStore(either(origin, ir_.CreateLoad(ir_.getInt32Ty(), pendingAt(join))), pendingAt(join));
    } else {
      requireSet(branch, origin, CheckedSite::kBranches);
    }
  }

  // --- Arithmetic

  Value* compute(Instruction& instruction) {
    const auto operand = [&](unsigned index) { return instruction.getOperand(index); };
    const auto origin = [&](unsigned index) { return originOf(operand(index)); };
    const auto isVector = [&](unsigned index) { return origin(index)->getType()->isVectorTy(); };
    if (isa<SelectInst>(instruction) && (isVector(1) || !operand(0)->getType()->isVectorTy())) {
      return either(ir_.CreateSelect(operand(0), origin(1), origin(2)), origin(0));
    }
    if (isa<ExtractElementInst>(instruction) && isVector(0)) {
      return either(ir_.CreateExtractElement(origin(0), operand(1)), origin(1));
    }
    if (isa<InsertElementInst>(instruction) && isVector(0)) {
      return either(ir_.CreateInsertElement(origin(0), origin(1), operand(2)), origin(2));
    }
    if (auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
        shuffle && isVector(0) && shuffle->getShuffleMask().size() > 1) {
      return shuffleOrigins(*shuffle);
    }
    if (primitiveOf(&instruction) == Primitive::SubGroupShuffle) {
      Instruction* moved = ir_.Insert(instruction.clone());
      moved->setOperand(0, origin(0));
      return either(moved, origin(1));
    }
    if (Value* packed = instruction.getType()->isIntegerTy() ? originOfBits(instruction) : nullptr) {
      return packed;
    }
    if (is_contained({Instruction::And, Instruction::Or, Instruction::Mul}, instruction.getOpcode())) {
      return either(unlessOverruled(instruction, 0), unlessOverruled(instruction, 1));
    }
    Value* result = originOf(&instruction);
    for (Value* each : instruction.operand_values()) {
      result = either(result, originOf(each));
    }
    return result;
  }

  /// Where `last` cuts a number out of the bits of a vector, the origin of the components that it keeps. Otherwise
  /// null.
  Value* originOfBits(Instruction& last) {
    SmallVector<Instruction*> cuts;
    Value* whole = &last;
    for (; cuts.size() < tuning::kDeepestExpression && wholeCutBy(whole); whole = wholeCutBy(whole)) {
      cuts.push_back(cast<Instruction>(whole));
    }
    Value* vector = isa<BitCastInst>(whole) ? cast<User>(whole)->getOperand(0) : nullptr;
    if (!vector || !originOf(vector)->getType()->isVectorTy()) {
      return nullptr;
    }
    Value* result = ir_.getInt32(0);
    Value* wanted = Constant::getAllOnesValue(last.getType());
    for (Instruction* cut : cuts) {
      wanted = bitsBehind(ir_, *cut, wanted);
      result = cut->isShift() ? either(result, originOf(cut->getOperand(1))) : result;
    }
    Value* parts =
        ir_.CreateBitCast(ir_.CreateFreeze(wanted), VectorType::getInteger(cast<VectorType>(vector->getType())));
    return either(result, ir_.CreateSelect(ir_.CreateIsNull(parts), Constant::getNullValue(originOf(vector)->getType()),
                                           originOf(vector)));
  }

  /// A component that the shuffle leaves undefined counts as set.
  Value* shuffleOrigins(ShuffleVectorInst& shuffle) {
    const auto isDefined = [&](int chosen) -> Constant* { return ir_.getInt1(chosen >= 0); };
    Value* moved = ir_.CreateShuffleVector(originOf(shuffle.getOperand(0)), originOf(shuffle.getOperand(1)),
                                           shuffle.getShuffleMask());
    return ir_.CreateSelect(ConstantVector::get(map_to_vector(shuffle.getShuffleMask(), isDefined)), moved,
                            Constant::getNullValue(moved->getType()));
  }

  /// The origin of one operand, unless the other is set and decides the result alone, as zero does a product.
  Value* unlessOverruled(Instruction& operation, unsigned index) {
    Value* operand = operation.getOperand(index);
    Value* other = operation.getOperand(1 - index);
    Value* origin = originOf(operand);
    if (isSet(origin) || origin->getType()->isVectorTy() != other->getType()->isVectorTy()) {
      return origin;
    }
    Value* passing = ir_.CreateFreeze(other);
    if (operation.getOpcode() != Instruction::Mul) {
      passing = ir_.CreateAnd(operation.getOpcode() == Instruction::Or ? ir_.CreateNot(passing) : passing,
                              ~computeKnownBits(operand, function_.getDataLayout()).Zero);
    }
    Value* decides = ir_.CreateAnd(ir_.CreateIsNull(passing), ir_.CreateIsNull(originOf(other)));
    return ir_.CreateSelect(decides, Constant::getNullValue(origin->getType()), origin);
  }

  // --- Memory

  /// Where the origins of the words are that `access` touches, if it is to a private variable that is followed.
  Value* placeOfOrigins(const CheckedAccess& access) {
    AllocaInst* variable = unset_.variableOf(access.pointer());
    const uint64_t bytes = variable ? variable->getAllocationSize(function_.getDataLayout())->getFixedValue() : 0;
    if (!variable || *access.knownBytes() > bytes) {
      return nullptr;
    }
    Value*& origins = variables_[variable];
    if (!origins) {
      origins = newVariable(prologue_, ArrayType::get(ir_.getInt32Ty(), divideCeil(bytes, sizeof(UnsetOrigin))));
      prologue_.CreateMemSet(origins, ir_.getInt8(0), bytes, kWord);
    }
    Type* size = ir_.getInt64Ty();
    Value* offset = ir_.CreateSub(ir_.CreatePtrToInt(access.pointer(), size), ir_.CreatePtrToInt(variable, size));
    // An overrun is reported elsewhere, and must do no harm here.
    return ir_.CreatePtrAdd(
        origins, ir_.CreateBinaryIntrinsic(Intrinsic::umin, offset, ir_.getInt64(bytes - *access.knownBytes())));
  }

  void followAccesses(Instruction& instruction, ArrayRef<CheckedAccess*> accesses) {
    Value* lookedUp = ir_.getInt32(0);
    for (const CheckedAccess* access : accesses) {
      // The built-ins look up their arguments in tables.
      const auto* table = dyn_cast<GlobalVariable>(getUnderlyingObject(access->pointer(), 0));
      if (table && table->isConstant()) {
        lookedUp = originOf(access->pointer());
      } else {
        requireSet(instruction, originOf(access->pointer()), 0);
      }
    }
    CheckedAccess& first = *accesses.front();
    CheckedAccess& last = *accesses.back();
    const bool readsLocal = first.has(CheckedSite::kReads) && first.mayBeIn(kLocal);
    first.hasOrigins = readsLocal;
    Value* read = first.has(CheckedSite::kReads) ? readVariable(first) : nullptr;
    if (last.has(CheckedSite::kWrites)) {
      Value* value = writtenValueOf(instruction);
      write(last, value ? originOf(value) : readsLocal ? nullptr : read ? read : ir_.getInt32(0));
    }
    if (unset_.mayBeUnset(&instruction) && !instruction.getType()->isVoidTy()) {
      ir_.SetInsertPoint(instruction.getNextNode());
      read = readsLocal ? loadOrigins(flow_.origins, first.components()) : read ? read : ir_.getInt32(0);
      origins_[&instruction] = either(resize(read, componentsOf(instruction.getType())), lookedUp);
    }
  }

  Value* loadOrigins(Value* address, unsigned count) {
    return ir_.CreateAlignedLoad(originType(count), address, kWord);
  }

  static unsigned wordsOf(const CheckedAccess& access) { return *access.knownBytes() / sizeof(UnsetOrigin); }

  /// Null unless `access` is to a private variable that is followed.
  Value* readVariable(const CheckedAccess& access) {
    Value* address = placeOfOrigins(access);
    return address ? loadOrigins(address, wordsOf(access)) : nullptr;
  }

  /// Of a copy from local memory, at least one word. The others may be padding.
  void requireCopiedSet(const CheckedAccess& copy) {
    Instruction* after = copy.instruction->getNextNode();
    ir_.SetInsertPoint(after);
    Value* origins = loadOrigins(flow_.origins, copy.components());
    requireSet(*after, copy.components() > 1 ? ir_.CreateIntMinReduce(origins) : origins, CheckedSite::kWrites);
  }

  /// `origin` is null for a copy from local memory, for which the checker leaves the origins in their array.
  void write(CheckedAccess& access, Value* origin) {
    Instruction& instruction = *access.instruction;
    const Builder::InsertPointGuard comeBack(ir_);
    origin = writtenValueOf(instruction) ? guarded(origin, instruction.getParent()) : origin;
    if (Value* address = placeOfOrigins(access)) {
      ir_.SetInsertPoint(instruction.getNextNode());
      origin = origin ? origin : loadOrigins(flow_.origins, access.components());
      if (isSet(origin)) {
        ir_.CreateMemSet(address, ir_.getInt8(0), *access.knownBytes(), kWord);
      } else {
        ir_.CreateAlignedStore(resize(origin, wordsOf(access)), address, kWord);
      }
    } else if (isHandedToHost(access.pointer()) || (objects_.isInternal(access.pointer()) && access.mayBeIn(kGlobal))) {
      origin ? requireSet(instruction, origin, CheckedSite::kWrites) : requireCopiedSet(access);
    } else if (access.mayBeIn(kLocal) || access.mayBeIn(kGlobal)) {
      access.hasOrigins |= !origin || !isSet(origin);
      if (origin && access.hasOrigins) {
        ir_.CreateAlignedStore(resize(origin, access.components()), flow_.origins, kWord);
      }
    }
  }

  Function& function_;
  Builder prologue_;
  const CheckedObjects& objects_;
  const UnsetValues unset_;
  Builder ir_;
  UnsetFlow flow_;
  DenseMap<const Instruction*, SmallVector<CheckedAccess*, 2>> accesses_;
  DenseMap<const Value*, Value*> origins_;
  DenseMap<const Value*, Value*> variables_;
  DenseMap<const BasicBlock*, Value*> pending_;
  SmallVector<std::pair<PHINode*, PHINode*>> phis_;
};

}  // namespace

UnsetFlow followUnset(Function& function, Instruction* prologue, const CheckedObjects& objects,
                      MutableArrayRef<CheckedAccess> accesses) {
  return Follower(function, prologue, objects, accesses).run();
}

}  // namespace weft::compiler
