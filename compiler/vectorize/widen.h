#pragma once

// Each of these emits a bundle's code for one instruction of a region, under `mask`, and defines its result.

#include "compiler/vectorize/bundle_builder.h"

namespace weft::compiler {

/// Any instruction but a phi or a terminator.
void widenInstruction(BundleBuilder& builder, Instruction& instruction, const Mask& mask);

void widenLoad(BundleBuilder& builder, llvm::LoadInst& load, const Mask& mask);
void widenStore(BundleBuilder& builder, llvm::StoreInst& store, const Mask& mask);

/// For an access that `runsDownRows`, with all lanes active.
void loadTransposed(BundleBuilder& builder, llvm::LoadInst& load);
void storeTransposed(BundleBuilder& builder, llvm::StoreInst& store);

/// Fetches what a load or store will touch the next time, if `markPrefetches` has marked it.
void prefetchAhead(BundleBuilder& builder, Instruction& access);

/// `atomicrmw` and `cmpxchg`.
void widenAtomic(BundleBuilder& builder, Instruction& atomic, const Mask& mask);

/// `LaneShuffle` and `LaneBallot`.
void widenSubGroupOperation(BundleBuilder& builder, llvm::CallInst& call, const Mask& mask);

/// `LanesAgree`.
void widenAgreement(BundleBuilder& builder, llvm::CallInst& call, const Mask& mask);

/// Calls the vector form of a subroutine, which it emits if this is the first call.
void widenCall(BundleBuilder& builder, llvm::CallInst& call, const Mask& mask);

/// Runs `instruction` for one active lane after another, which is right for anything.
void runLaneByLane(BundleBuilder& builder, Instruction& instruction, const Mask& mask);

/// One vector of an instruction that only computes, and has a vector form.
Value* computeVector(BundleBuilder& builder, Instruction& instruction, Part part, const Mask& mask);

/// A copy of `instruction` on other operands. It drops the flags that promise no overflow, since those were promised
/// of active lanes only.
Value* cloneOnto(Builder& builder, const Instruction& instruction, llvm::function_ref<Value*(Value*)> operandFor);

}  // namespace weft::compiler
