#include "compiler/peephole/relax_memory.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/lower/expand_float_updates.h"

namespace weft::compiler {

using namespace llvm;

void allowUnalignedVectors(Function& function) {
  // No instruction that insists on alignment is chosen for less than 16 bytes.
  constexpr Align kHarmless = Align::Constant<8>();
  for (Instruction& instruction : instructions(function)) {
    if (isa<LoadInst, StoreInst>(instruction)) {
      setLoadStoreAlignment(&instruction, std::min(getLoadStoreAlignment(&instruction), kHarmless));
    } else if (auto* call = dyn_cast<MemIntrinsic>(&instruction)) {
      call->setDestAlignment(std::min(call->getDestAlign().valueOrOne(), kHarmless));
      if (auto* copy = dyn_cast<MemTransferInst>(call)) {
        copy->setSourceAlignment(std::min(copy->getSourceAlign().valueOrOne(), kHarmless));
      }
    } else if (auto* masked = dyn_cast<IntrinsicInst>(&instruction);
               masked && is_contained({Intrinsic::masked_load, Intrinsic::masked_store}, masked->getIntrinsicID())) {
      const unsigned pointer = masked->getIntrinsicID() == Intrinsic::masked_load ? 0 : 1;
      const Align alignment = std::min(masked->getParamAlign(pointer).valueOrOne(), kHarmless);
      masked->addParamAttr(pointer, Attribute::getWithAlignment(function.getContext(), alignment));
    }
  }
}

void lowerLocalAtomics(Kernel& kernel, Function& function) {
  for (AtomicRMWInst* update : collect<AtomicRMWInst>(function)) {
    if (isOneThreadsOwn(*update)) {
      Builder builder(update);
      Value* old = builder.CreateLoad(update->getType(), update->getPointerOperand());
      Value* result = emitUpdate(builder, kernel.target, *update, old, update->getValOperand());
      builder.CreateStore(emitStoredValue(builder, *update, result), update->getPointerOperand());
      replaceAndErase(update, old);
    }
  }
  for (AtomicCmpXchgInst* exchange : collect<AtomicCmpXchgInst>(function)) {
    if (exchange->getPointerAddressSpace() == kLocal) {
      lowerAtomicCmpXchgInst(exchange);
    }
  }
}

void acquireWithTickets(Function& function) {
  for (AtomicRMWInst* update : collect<AtomicRMWInst>(function)) {
    if (update->getOrdering() == AtomicOrdering::Monotonic && !update->use_empty()) {
      update->setOrdering(AtomicOrdering::Acquire);
    }
  }
}

}  // namespace weft::compiler
