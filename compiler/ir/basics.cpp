#include "compiler/ir/basics.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;

unsigned addressSpaceOf(const Value* pointer) {
  const unsigned declared = pointer->getType()->getPointerAddressSpace();
  return declared == kGeneric ? getUnderlyingObject(pointer, 0)->getType()->getPointerAddressSpace() : declared;
}

AllocaInst* newVariable(Builder& builder, Type* type, const Twine& name) {
  BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  return Builder(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
}

void emitIf(Builder& builder, Value* condition, function_ref<void()> then, function_ref<void()> otherwise) {
  if (auto* known = dyn_cast<ConstantInt>(condition)) {
    if (const auto taken = known->isOne() ? then : otherwise) {
      taken();
    }
    return;
  }
  BasicBlock* thenBlock = newBlock(builder, "then");
  BasicBlock* elseBlock = otherwise ? newBlock(builder, "else") : nullptr;
  BasicBlock* end = newBlock(builder, "endif");
  builder.CreateCondBr(condition, thenBlock, otherwise ? elseBlock : end);
  builder.SetInsertPoint(thenBlock);
  then();
  builder.CreateBr(end);
  if (otherwise) {
    builder.SetInsertPoint(elseBlock);
    otherwise();
    builder.CreateBr(end);
  }
  builder.SetInsertPoint(end);
}

void emitLoop(Builder& builder, Value* begin, Value* end, uint64_t step, function_ref<void(Value*)> body) {
  auto* knownBegin = dyn_cast<ConstantInt>(begin);
  auto* knownEnd = dyn_cast<ConstantInt>(end);
  if (knownBegin && knownEnd && knownBegin->getZExtValue() + step >= knownEnd->getZExtValue()) {
    body(begin);
    return;
  }
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* header = newBlock(builder, "loop");
  builder.CreateBr(header);
  builder.SetInsertPoint(header);
  PHINode* index = builder.CreatePHI(begin->getType(), 2, "index");
  index->addIncoming(begin, before);
  body(index);
  Value* next = builder.CreateAdd(index, ConstantInt::get(begin->getType(), step), "", true, true);
  index->addIncoming(next, builder.GetInsertBlock());
  BasicBlock* after = newBlock(builder, "endloop");
  builder.CreateCondBr(builder.CreateICmpULT(next, end), header, after);
  builder.SetInsertPoint(after);
}

Value* mapRegisters(Builder& builder, unsigned length, ArrayRef<Value*> operands,
                    function_ref<Value*(ArrayRef<Value*>)> operation) {
  const int total = componentsOf(operands.front()->getType());
  SmallVector<Value*> results;
  for (int first = 0; first < total; first += length) {
    const auto sources = map_to_vector(seq<int>(length), [&](int index) { return (first + index) % total; });
    results.push_back(
        operation(map_to_vector(operands, [&](Value* each) { return builder.CreateShuffleVector(each, sources); })));
  }
  return results.size() > 1 ? concatenateVectors(builder, results)
                            : builder.CreateShuffleVector(results.front(), createSequentialMask(0, total, 0));
}

bool isOneThreadsOwn(const Instruction& atomic) {
  return atomic.getOperand(0)->getType()->getPointerAddressSpace() == kLocal ||
         getAtomicSyncScopeID(&atomic) == SyncScope::SingleThread;
}

Constant* zeroWhereUndefined(Constant* constant) {
  Type* type = constant->getType();
  if (PatternMatch::match(constant, PatternMatch::m_Undef())) {
    return Constant::getNullValue(type);
  }
  return constant->containsUndefOrPoisonElement()
             ? Constant::replaceUndefsWith(constant, Constant::getNullValue(type->getScalarType()))
             : constant;
}

bool isPure(const Instruction& instruction) {
  return !isa<PHINode>(instruction) && !instruction.mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecute(&instruction);
}

/// One component at a time, since LLVM cannot split the fence of a vector.
Value* fenceArithmetic(Builder& builder, Value* value) {
  Type* type = value->getType();
  if (!type->isVectorTy()) {
    return builder.CreateArithmeticFence(value, type);
  }
  Value* fenced = PoisonValue::get(type);
  for (const unsigned component : seq(componentsOf(type))) {
    Value* part = fenceArithmetic(builder, builder.CreateExtractElement(value, component));
    fenced = builder.CreateInsertElement(fenced, part, component);
  }
  return fenced;
}

Value* divideSafely(Builder& builder, Instruction::BinaryOps opcode, Value* dividend, Value* divisor) {
  Constant* one = ConstantInt::get(divisor->getType(), 1);
  Value* traps = builder.CreateIsNull(divisor);
  if (opcode == Instruction::UDiv || opcode == Instruction::URem) {
    return builder.CreateBinOp(opcode, dividend, builder.CreateSelect(traps, one, divisor));
  }
  // Testing the divisor alone keeps it uniform where it was.
  Value* negates = builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(divisor->getType()));
  Value* safeDivisor = builder.CreateSelect(builder.CreateOr(traps, negates), one, divisor);
  Value* result = builder.CreateBinOp(opcode, dividend, safeDivisor);
  return opcode == Instruction::SDiv && !PatternMatch::match(negates, PatternMatch::m_Zero())
             ? builder.CreateSelect(negates, builder.CreateNeg(result), result)
             : result;
}

}  // namespace weft::compiler
