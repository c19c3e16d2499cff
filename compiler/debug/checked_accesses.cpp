#include "compiler/debug/checked_accesses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallBitVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>

#include "compiler/checks.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr uint64_t kWordBytes = sizeof(UnsetOrigin);
constexpr uint64_t kMostCopiedWords = 64;
constexpr unsigned kDeepestSwizzle = 6;

/// The private or constant variable that `access` is at a known offset of, if any, and whether it stays within it.
std::pair<Value*, bool> locateInVariable(const CheckedAccess& access) {
  const DataLayout& layout = access.instruction->getDataLayout();
  APInt offset(layout.getIndexTypeSizeInBits(access.pointer()->getType()), 0);
  Value* base = access.pointer()->stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true);
  Type* type = nullptr;
  if (const auto* variable = dyn_cast<AllocaInst>(base)) {
    type = variable->getAllocatedType();
  } else if (const auto* table = dyn_cast<GlobalVariable>(base); table && table->getAddressSpace() == kConstant) {
    type = table->getValueType();
  }
  if (!type || !access.knownBytes()) {
    return {nullptr, false};
  }
  return {base, SaturatingAdd(offset.getZExtValue(), *access.knownBytes()) <= layout.getTypeAllocSize(type)};
}

/// LLVM would take an overrun for impossible, and delete it. It leaves a variable alone whose address is taken.
void splitPrivateVariables(Function& function) {
  SmallVector<Instruction*> pins;
  for (Instruction* instruction : collect<Instruction>(function)) {
    for (const CheckedAccess& access : accessesOf(*instruction)) {
      if (const auto [variable, isWithin] = locateInVariable(access);
          isa_and_present<AllocaInst>(variable) && !isWithin) {
        pins.push_back(new PtrToIntInst(variable, access.bytes->getType(), "", instruction->getIterator()));
      }
    }
  }
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return AssumptionAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(); });
  const SmallVector<WeakVH> held(pins.begin(), pins.end());
  SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
  for (Value* pin : make_filter_range(held, [](const Value* each) { return each != nullptr; })) {
    cast<Instruction>(pin)->eraseFromParent();
  }
}

/// Looks through `depth` more shuffles and insertions, of which Clang makes several for one swizzle.
SmallBitVector usedComponentsOf(const Value& vector, unsigned depth = kDeepestSwizzle) {
  const int count = int(componentsOf(vector.getType()));
  SmallBitVector used(count);
  for (const Use& use : vector.uses()) {
    const User* user = use.getUser();
    const auto* index = dyn_cast<ConstantInt>(user->getOperand(user->getNumOperands() - 1));
    const bool namesComponent = index && index->getValue().ult(count);
    if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(user); shuffle && depth > 0) {
      const SmallBitVector wanted = usedComponentsOf(*shuffle, depth - 1);
      for (const unsigned component : wanted.set_bits()) {
        if (const int chosen = shuffle->getMaskValue(component);
            chosen >= 0 && chosen / count == int(use.getOperandNo())) {
          used.set(chosen % count);
        }
      }
    } else if (isa<InsertElementInst>(user) && namesComponent && depth > 0) {
      used |= usedComponentsOf(*user, depth - 1).reset(index->getZExtValue());
    } else if (isa<ExtractElementInst>(user) && namesComponent) {
      used.set(index->getZExtValue());
    } else {
      used.set();
    }
  }
  return used;
}

void loadUsedComponents(LoadInst& load) {
  const SmallBitVector used = usedComponentsOf(load);
  if (used.all() || load.use_empty()) {
    return;
  }
  Builder builder(&load);
  Type* type = load.getType()->getScalarType();
  Value* vector = Constant::getNullValue(load.getType());
  for (const unsigned component : used.set_bits()) {
    const Align alignment = commonAlignment(load.getAlign(), component * type->getScalarSizeInBits() / 8);
    Value* address = builder.CreateConstGEP1_64(type, load.getPointerOperand(), component);
    vector = builder.CreateInsertElement(vector, builder.CreateAlignedLoad(type, address, alignment, load.isVolatile()),
                                         component);
  }
  replaceAndErase(&load, vector);
}

/// The plain reads that only guess what a compare-exchange will find, as in an atomic addition of floats.
SetVector<Value*> findGuesses(Function& function) {
  SetVector<Value*> guesses;
  for (AtomicCmpXchgInst* exchange : collect<AtomicCmpXchgInst>(function)) {
    guesses.insert(exchange->getCompareOperand());
  }
  for (size_t next = 0; next < guesses.size(); ++next) {
    if (isa<PHINode, BitCastInst, FreezeInst>(guesses[next])) {
      guesses.insert_range(cast<Instruction>(guesses[next])->operand_values());
    }
  }
  return guesses;
}

/// Whether `volatile` global memory serves as flags, as it did before OpenCL had atomic loads.
bool signalsThroughVolatile(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  const auto polls = [&](const CheckedAccess& access) {
    return access.has(CheckedSite::kReads) && access.mayBeIn(kGlobal) &&
           loops.getLoopFor(access.instruction->getParent());
  };
  return any_of(instructions(function), [&](Instruction& each) {
    return isa<FenceInst>(each) || (each.isVolatile() && any_of(accessesOf(each), polls));
  });
}

}  // namespace

bool CheckedAccess::mayBeIn(AddressSpace space) const {
  return is_contained({unsigned(space), unsigned(kGeneric)}, addressSpaceOf(pointer()));
}

std::optional<uint64_t> CheckedAccess::knownBytes() const {
  const auto* known = dyn_cast<ConstantInt>(bytes);
  return known ? std::optional(known->getZExtValue()) : std::nullopt;
}

unsigned CheckedAccess::components() const {
  if (!isa<MemIntrinsic>(instruction)) {
    const unsigned count = isa<LoadInst, StoreInst>(instruction) ? componentsOf(getLoadStoreType(instruction)) : 1;
    return *knownBytes() % count == 0 ? count : 1;
  }
  const uint64_t length = knownBytes().value_or(0);
  return length != 0 && length % kWordBytes == 0 && length <= kMostCopiedWords * kWordBytes ? length / kWordBytes : 1;
}

bool CheckedAccess::isPlainlyInBounds() const { return locateInVariable(*this).second; }

SmallVector<CheckedAccess, 2> accessesOf(Instruction& instruction) {
  using enum CheckedSite::Flags;
  const auto sizeOf = [&](Type* type) {
    return ConstantInt::get(Type::getInt64Ty(type->getContext()), instruction.getDataLayout().getTypeStoreSize(type));
  };
  if (isa<LoadInst, StoreInst>(instruction)) {
    const bool stores = isa<StoreInst>(instruction);
    return {{&instruction, stores ? 1U : 0U, sizeOf(getLoadStoreType(&instruction)),
             getLoadStoreAlignment(&instruction), stores ? kWrites : kReads}};
  }
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
    ConstantInt* bytes = sizeOf(instruction.getOperand(1)->getType());
    const uint32_t replaces = update && update->getOperation() == AtomicRMWInst::Xchg ? uint32_t{kReplaces} : 0;
    return {{&instruction, 0, bytes, Align(bytes->getZExtValue()), kReads | kWrites | replaces}};
  }
  SmallVector<CheckedAccess, 2> accesses;
  if (const auto* copy = dyn_cast<MemTransferInst>(&instruction)) {
    accesses.push_back({&instruction, 1, copy->getLength(), copy->getSourceAlign().valueOrOne(), kReads | kCopies});
  }
  if (const auto* call = dyn_cast<MemIntrinsic>(&instruction)) {
    accesses.push_back({&instruction, 0, call->getLength(), call->getDestAlign().valueOrOne(), kWrites | kCopies});
  }
  return accesses;
}

SmallVector<CheckedAccess> findAccesses(Function& function) {
  const SetVector<Value*> guesses = findGuesses(function);
  const bool hasVolatileFlags = signalsThroughVolatile(function);
  SmallVector<CheckedAccess> accesses;
  for (Instruction& instruction : instructions(function)) {
    for (CheckedAccess access : accessesOf(instruction)) {
      if (instruction.isAtomic() || (hasVolatileFlags && instruction.isVolatile() && access.mayBeIn(kGlobal))) {
        access.flags |=
            CheckedSite::kAtomic | (access.has(CheckedSite::kWrites) ? uint32_t{CheckedSite::kReleases} : 0);
        access.acquires =
            access.has(CheckedSite::kReads) && (!instruction.use_empty() || access.has(CheckedSite::kCopies));
      } else if (guesses.contains(&instruction)) {
        access.flags |= CheckedSite::kAtomic;
      }
      accesses.push_back(access);
    }
  }
  return accesses;
}

void exposeAccesses(Function& function) {
  // An address outside its object must not be taken for impossible.
  for (GetElementPtrInst* address : collect<GetElementPtrInst>(function)) {
    address->dropPoisonGeneratingFlags();
  }
  splitPrivateVariables(function);
  for (LoadInst* load : collect<LoadInst>(function)) {
    if (load->getType()->isVectorTy() && load->getType()->getScalarSizeInBits() >= 8 &&
        addressSpaceOf(load->getPointerOperand()) != kPrivate) {
      loadUsedComponents(*load);
    }
  }
}

}  // namespace weft::compiler
