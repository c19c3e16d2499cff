#pragma once

// The LLVM names that the passes' interfaces are written in.

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace weft::compiler {

using llvm::ArrayRef;
using llvm::BasicBlock;
using llvm::DenseMap;
using llvm::DenseSet;
using llvm::Function;
using llvm::Instruction;
using llvm::Loop;
using llvm::SmallVector;
using llvm::Type;
using llvm::Value;

using Builder = llvm::IRBuilder<>;

/// OpenCL's address spaces, as portable IR numbers them. They stay in the IR to the end: a CPU treats all alike.
enum AddressSpace : unsigned { kPrivate = 0, kGlobal = 1, kConstant = 2, kLocal = 3, kGeneric = 4 };

/// Where `pointer` points, as far as its type or the object that it comes from tells.
unsigned addressSpaceOf(const Value* pointer);

/// The instructions of one class, collected first so that the caller may change the function.
template <typename Class>
SmallVector<Class*> collect(Function& function) {
  SmallVector<Class*> found;
  for (Instruction& instruction : llvm::instructions(function)) {
    if (auto* match = llvm::dyn_cast<Class>(&instruction)) {
      found.push_back(match);
    }
  }
  return found;
}

/// Whether an instruction of `loop`, or of a loop within it, passes `test`.
inline bool anyIn(const Loop& loop, llvm::function_ref<bool(const Instruction&)> test) {
  return llvm::any_of(loop.blocks(), [&](const BasicBlock* block) { return llvm::any_of(*block, test); });
}

/// Walks a list that the walk may add to, as a search does: `for (Value* each : growing(found)) found.insert(...)`.
template <typename List>
auto growing(const List& list) {
  struct Cursor {
    const List& list;
    size_t next;
    auto operator*() const { return list[next]; }
    void operator++() { ++next; }
    bool operator==(std::default_sentinel_t) const { return next == list.size(); }
    Cursor begin() const { return *this; }
    std::default_sentinel_t end() const { return {}; }
  };
  return Cursor{list, 0};
}

/// Every loop, each after the loops in it.
inline SmallVector<Loop*> innermostFirst(const llvm::LoopInfo& loops) {
  const auto outermostFirst = loops.getLoopsInPreorder();
  return {outermostFirst.rbegin(), outermostFirst.rend()};
}

inline void replaceAndErase(Instruction* old, Value* replacement) {
  old->replaceAllUsesWith(replacement);
  old->eraseFromParent();
}

/// The number of components of an OpenCL vector, or 1.
inline unsigned componentsOf(const Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

/// A new block at the end of the function that `builder` is in.
inline BasicBlock* newBlock(Builder& builder, const llvm::Twine& name) {
  return BasicBlock::Create(builder.getContext(), name, builder.GetInsertBlock()->getParent());
}

/// Stack memory in the function that `builder` is in.
llvm::AllocaInst* newVariable(Builder& builder, Type* type, const llvm::Twine& name = "");

/// Emits `if (condition) then(); else otherwise();` at the end of the builder's block.
void emitIf(Builder& builder, Value* condition, llvm::function_ref<void()> then,
            llvm::function_ref<void()> otherwise = nullptr);

/// Emits `i = begin; do body(i); while ((i += step) < end);` at the end of the builder's block.
void emitLoop(Builder& builder, Value* begin, Value* end, uint64_t step, llvm::function_ref<void(Value*)> body);

/// Applies `operation` to the operands a register of `length` elements at a time, and joins the results.
Value* mapRegisters(Builder& builder, unsigned length, ArrayRef<Value*> operands,
                    llvm::function_ref<Value*(ArrayRef<Value*>)> operation);

/// Whether no other thread can touch the memory of the atomic operation, given that a group runs on one.
bool isOneThreadsOwn(const Instruction& atomic);

/// With zeros in place of the components that are poison or undefined.
llvm::Constant* zeroWhereUndefined(llvm::Constant* constant);

/// Whether `instruction` only computes: running it again, or for a work-item that would not, changes nothing.
bool isPure(const Instruction& instruction);

/// `value`, which fast maths cannot combine with the arithmetic that uses it.
Value* fenceArithmetic(Builder& builder, Value* value);

/// The integer division or remainder `opcode` of `dividend` and `divisor`, with some value where it would trap.
Value* divideSafely(Builder& builder, Instruction::BinaryOps opcode, Value* dividend, Value* divisor);

}  // namespace weft::compiler
