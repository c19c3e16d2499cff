#include "compiler/analysis/accesses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Keeps a whole bundle far within the reach of a 32-bit offset.
constexpr uint64_t kLongestWrappingStride = 1 << 22;

/// Whether a vector of what `access` moves has the layout of an array of it.
bool packs(const Instruction& access) {
  return access.getDataLayout().typeSizeEqualsStoreSize(getLoadStoreType(&access)->getScalarType()) &&
         !access.isAtomic();
}

/// Whether `index` is computed from a value that has no sure stride and passes `test`.
bool hasVaryingTerm(const Value* index, const Shapes& shapes, function_ref<bool(const Instruction&)> test) {
  SmallSetVector<const Value*, tuning::kMostIndexTerms> terms;
  terms.insert(index);
  for (size_t next = 0; next < std::min(terms.size(), tuning::kMostIndexTerms); ++next) {
    const auto* term = dyn_cast<Instruction>(terms[next]);
    if (!term || shapes.of(term).lanes.holdsInLow32Bits()) {
      continue;
    }
    if (test(*term)) {
      return true;
    }
    if (!isa<LoadInst>(term)) {
      terms.insert_range(term->operand_values());
    }
  }
  return false;
}

bool isDatum(const Instruction& term) { return term.mayReadFromMemory() || term.getType()->isFPOrFPVectorTy(); }

unsigned addressBitsOfObject(const Value* object) {
  if (const auto* variable = dyn_cast_or_null<GlobalVariable>(object)) {
    return addressBitsFor(variable->getDataLayout().getTypeAllocSize(variable->getValueType()));
  }
  const auto* argument = dyn_cast_or_null<llvm::Argument>(object);
  return argument ? numberIn(*argument, kBounded).value_or(Stride::kExact) : object ? 32 : Stride::kExact;
}

/// Whether `access` is known to touch a context array, and `other` is known to touch something else.
bool missesContextArrayOf(const Instruction& access, const Instruction& other) {
  const std::optional<int64_t> array = numberIn(access, kContextArray);
  return array && isa<LoadInst, StoreInst>(other) &&
         (numberIn(other, kContextArray).value_or(*array) != *array ||
          is_contained({kGlobal, kConstant, kLocal}, getLoadStoreAddressSpace(&other)));
}

}  // namespace

Value* objectOf(const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return objects.size() == 1 && isa<llvm::Argument, GlobalVariable, AllocaInst>(objects.front())
             ? const_cast<Value*>(objects.front())
             : nullptr;
}

unsigned addressBitsOf(const Value* pointer) { return addressBitsOfObject(objectOf(pointer)); }

Value* boundedObjectOf(const Value* pointer) {
  Value* object = objectOf(pointer);
  // Each work-item has a variable of its own.
  return addressBitsOfObject(object) == 32 && !isa<AllocaInst>(object) ? object : nullptr;
}

Value* baseOfOffsets(const Value* pointer, const Shapes& shapes) {
  return shapes.of(pointer).lanes.isExact() ? nullptr : boundedObjectOf(pointer);
}

bool keepsStride(const Value* pointer, const Stride& stride) {
  return stride.isExact() || (stride.holdsInLow32Bits() && AbsoluteValue(*stride.amount) <= kLongestWrappingStride &&
                              stride.bits >= addressBitsOf(pointer));
}

bool mayConflict(const Instruction& first, const Instruction& second) {
  if (!(first.mayWriteToMemory() && second.mayReadOrWriteMemory()) &&
      !(second.mayWriteToMemory() && first.mayReadOrWriteMemory())) {
    return false;
  }
  if (missesContextArrayOf(first, second) || missesContextArrayOf(second, first)) {
    return false;
  }
  const MDNode* touched = first.getMetadata(LLVMContext::MD_alias_scope);
  const MDNode* apart = second.getMetadata(LLVMContext::MD_noalias);
  return !touched || !apart || first.isAtomic() || second.isAtomic() || first.isVolatile() || second.isVolatile() ||
         any_of(touched->operands(),
                [&](const MDOperand& scope) { return !is_contained(apart->operands(), scope.get()); });
}

Pattern patternOf(const Instruction& access, const Shapes& shapes) {
  const Value* pointer = getLoadStorePointerOperand(&access);
  const Stride stride = shapes.of(pointer).lanes;
  if (stride.isUniform()) {
    return Pattern::Uniform;
  }
  Type* type = getLoadStoreType(&access);
  const int64_t bytes = access.getDataLayout().getTypeStoreSize(type);
  if (!keepsStride(pointer, stride)) {
    return packs(access) && stride.amount == bytes ? Pattern::LikelyContiguous : Pattern::Scattered;
  }
  if (packs(access) && stride.amount == bytes) {
    return Pattern::Contiguous;
  }
  return packs(access) && stride.amount == -bytes && !type->isVectorTy() ? Pattern::Reversed : Pattern::Strided;
}

bool runsDownRows(const Instruction& access, const Shapes& shapes) {
  const Value* pointer = getLoadStorePointerOperand(&access);
  if (!pointer || access.isVolatile() || !packs(access) || patternOf(access, shapes) != Pattern::Strided) {
    return false;
  }
  Type* type = getLoadStoreType(&access);
  const Stride rows = shapes.of(pointer).rows;
  return (type->isIntegerTy() || type->isFloatingPointTy()) && keepsStride(pointer, rows) &&
         rows.amount == static_cast<int64_t>(access.getDataLayout().getTypeStoreSize(type));
}

bool wrapsAround(const Instruction& access, const Shapes& shapes) {
  return hasVaryingTerm(getLoadStorePointerOperand(&access), shapes, [](const Instruction& term) {
    return term.isIntDivRem() ||
           is_contained({Instruction::And, Instruction::LShr, Instruction::AShr}, term.getOpcode());
  });
}

bool followsIds(const Instruction& access, const Shapes& shapes) {
  return !hasVaryingTerm(getLoadStorePointerOperand(&access), shapes, isDatum);
}

bool driftsWhenInactive(const Instruction& access, const Shapes& shapes) {
  return hasVaryingTerm(getLoadStorePointerOperand(&access), shapes, [&](const Instruction& term) {
    return isDatum(term) || (isa<PHINode>(term) && shapes.flow().loops().isLoopHeader(term.getParent()));
  });
}

bool mayRunInOrder(const Instruction& access, const Shapes& shapes) {
  const Value* pointer = getLoadStorePointerOperand(&access);
  Type* type = getLoadStoreType(&access);
  const uint64_t bytes = access.getDataLayout().getTypeStoreSize(type);
  const auto scrambles = [](const Instruction& term) {
    const bool isSmallDatum =
        isa<LoadInst>(term) && term.getType()->isIntOrIntVectorTy() && term.getType()->getScalarSizeInBits() < 32;
    return isSmallDatum || term.getType()->isFPOrFPVectorTy() || term.getOpcode() == Instruction::Xor;
  };
  // An OpenCL vector is loaded lane by lane at little more cost, and a test that is often mispredicted costs more.
  return !type->isVectorTy() && packs(access) &&
         AbsoluteValue(shapes.of(pointer).lanes.amount.value_or(bytes)) == bytes &&
         !hasVaryingTerm(pointer, shapes, scrambles);
}

}  // namespace weft::compiler
