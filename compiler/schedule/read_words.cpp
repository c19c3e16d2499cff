#include "compiler/schedule/read_words.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/iteration_strides.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr unsigned kWordBytes = 4;

/// The loads of bytes that move on by one in each iteration, and that nothing in the loop can change.
SmallVector<LoadInst*> findStringReads(const Loop& loop, const Shapes& shapes) {
  SmallVector<Instruction*> code;
  for (BasicBlock* block : loop.blocks()) {
    append_range(code, make_pointer_range(*block));
  }
  IterationStrides iterations = IterationStrides::ofLoop(loop);
  const auto isStringRead = [&](const Instruction* each) {
    const auto* load = dyn_cast<LoadInst>(each);
    // Two places in a bounded object differ in the low 32 bits of their addresses.
    return load && load->isSimple() && load->getType()->isIntegerTy(8) &&
           isa<llvm::Argument>(getUnderlyingObject(load->getPointerOperand(), 0)) &&
           is_contained({kGlobal, kConstant}, load->getPointerAddressSpace()) &&
           boundedObjectOf(load->getPointerOperand()) && iterations.of(load->getPointerOperand()).amount == 1 &&
           is_contained({Pattern::Strided, Pattern::Scattered}, patternOf(*load, shapes)) &&
           none_of(code, [&](const Instruction* other) { return mayConflict(*load, *other); });
  };
  return map_to_vector(make_filter_range(code, isStringRead), CastTo<LoadInst>);
}

/// Returns the variables that it has made.
std::array<AllocaInst*, 3> readByWord(LoadInst* load, BasicBlock* preheader) {
  Builder builder(preheader->getTerminator());
  Type* words = builder.getInt32Ty();
  const std::array variables = {newVariable(builder, builder.getInt1Ty(), "hasWord"),
                                newVariable(builder, words, "wordAt"), newVariable(builder, words, "word")};
  for (AllocaInst* variable : variables) {
    builder.CreateStore(Constant::getNullValue(variable->getAllocatedType()), variable);
  }
  const auto [hasWord, wordAt, word] = variables;
  builder.SetInsertPoint(load);
  Value* at = builder.CreatePtrToInt(load->getPointerOperand(), words);
  const auto offset = [&] { return builder.CreateSub(at, builder.CreateLoad(words, wordAt)); };
  Value* isHeld = builder.CreateAnd(builder.CreateLoad(builder.getInt1Ty(), hasWord),
                                    builder.CreateICmpULT(offset(), builder.getInt32(kWordBytes)));

  builder.SetInsertPoint(SplitBlockAndInsertIfElse(isHeld, load->getIterator(), false));
  // The string may end with this byte, so the word must not reach into the next page.
  Value* back = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, builder.CreateAnd(at, kPageBytes - 1),
                                              builder.getInt32(kPageBytes - kWordBytes));
  Value* start = builder.CreatePtrAdd(load->getPointerOperand(),
                                      builder.CreateSExt(builder.CreateNeg(back), builder.getInt64Ty()));
  LoadInst* whole = builder.CreateAlignedLoad(words, start, Align(1));
  whole->copyMetadata(*load, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
  builder.CreateStore(builder.CreateFreeze(whole), word);
  builder.CreateStore(builder.CreateSub(at, back), wordAt);

  builder.SetInsertPoint(load);
  builder.CreateStore(builder.getTrue(), hasWord);
  Value* shifted = builder.CreateLShr(builder.CreateLoad(words, word), builder.CreateShl(offset(), 3));
  replaceAndErase(load, builder.CreateTrunc(shifted, builder.getInt8Ty()));
  return variables;
}

}  // namespace

Changed chooseWordReads(Kernel& kernel, Analyses& analyses) {
  for (const Loop* loop : analyses.flow(*kernel.body).loops().getLoopsInPreorder()) {
    const Shapes& shapes = analyses.shapes(*kernel.body, Extent::oneVector(kernel));
    if (loop->isInnermost() && !findStringReads(*loop, shapes).empty()) {
      // One whose length is uniform is better unrolled, for its neighbours.
      kernel.decide(*loop, &LoopSchedule::readsWords, shapes.divergence().isDivergent(loop));
    }
  }
  return Changed::Nothing;
}

Changed readWords(Kernel& kernel, Analyses& analyses) {
  SmallVector<std::pair<LoadInst*, BasicBlock*>> reads;
  for (const Loop* loop : analyses.flow(*kernel.body).loops().getLoopsInPreorder()) {
    if (kernel.decided(*loop, &LoopSchedule::readsWords) == true) {
      for (LoadInst* load : findStringReads(*loop, analyses.shapes(*kernel.body, Extent::oneVector(kernel)))) {
        reads.emplace_back(load, loop->getLoopPreheader());
      }
    }
  }
  if (reads.empty()) {
    return Changed::Nothing;
  }
  SmallVector<AllocaInst*> variables;
  for (const auto& [load, preheader] : reads) {
    append_range(variables, readByWord(load, preheader));
  }
  DominatorTree dominators(*kernel.body);
  PromoteMemToReg(variables, dominators);
  return Changed::ControlFlow;
}

}  // namespace weft::compiler
