#include "compiler/analysis/linear_address.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/accesses.h"
#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Offsets below this differ by the same in 32 bits as in 64.
constexpr int32_t kFarthestOffset = 1 << 29;

class Decomposer {
 public:
  void add(const Value* value, uint32_t scale) {
    if (const auto* constant = dyn_cast<ConstantInt>(value)) {
      offset_ += scale * lowBits(constant->getValue());
    } else if (++operations_ > tuning::kMostAddressOperations || !addParts(value, scale)) {
      terms_[value] += scale;
    }
  }

  LinearAddress finish() { return {std::move(terms_), static_cast<int32_t>(offset_)}; }

 private:
  static uint32_t lowBits(const APInt& value) { return value.sextOrTrunc(32).getZExtValue(); }
  static bool keepsLowBits(const Value* value) { return value->getType()->getScalarSizeInBits() >= 32; }

  bool addParts(const Value* value, uint32_t scale) {
    if (const auto* address = dyn_cast<GetElementPtrInst>(value)) {
      return addIndices(*address, scale);
    }
    if (!value->getType()->isIntegerTy() || !keepsLowBits(value)) {
      return false;
    }
    const Value* left = nullptr;
    const Value* right = nullptr;
    const APInt* constant = nullptr;
    if (match(value, m_CombineOr(m_ZExtOrSExt(m_Value(left)), m_Trunc(m_Value(left)))) && keepsLowBits(left)) {
      add(left, scale);
    } else if (match(value, m_AddLike(m_Value(left), m_Value(right)))) {
      add(left, scale);
      add(right, scale);
    } else if (match(value, m_Sub(m_Value(left), m_Value(right)))) {
      add(left, scale);
      add(right, -scale);
    } else if (match(value, m_Mul(m_Value(left), m_APInt(constant)))) {
      add(left, scale * lowBits(*constant));
    } else if (match(value, m_Shl(m_Value(left), m_APInt(constant))) && constant->ult(32)) {
      add(left, scale << constant->getZExtValue());
    } else {
      return false;
    }
    return true;
  }

  bool addIndices(const GetElementPtrInst& address, uint32_t scale) {
    SmallMapVector<Value*, APInt, 4> indices;
    APInt constant(64, 0);
    if (!address.collectOffset(address.getDataLayout(), 64, indices, constant)) {
      return false;
    }
    offset_ += scale * lowBits(constant);
    add(address.getPointerOperand(), scale);
    for (const auto& [index, size] : indices) {
      add(index, scale * lowBits(size));
    }
    return true;
  }

  std::map<const Value*, uint32_t> terms_;
  uint32_t offset_ = 0;
  unsigned operations_ = 0;
};

}  // namespace

std::optional<LinearAddress> LinearAddress::of(const Value* pointer) {
  if (!boundedObjectOf(pointer)) {
    return std::nullopt;
  }
  Decomposer decomposer;
  decomposer.add(pointer, 1);
  LinearAddress address = decomposer.finish();
  return address.offset > -kFarthestOffset && address.offset < kFarthestOffset ? std::optional(std::move(address))
                                                                               : std::nullopt;
}

std::optional<LinearAccess> LinearAccess::of(Instruction& instruction) {
  const Value* pointer = getLoadStorePointerOperand(&instruction);
  if (!pointer || instruction.isAtomic() || instruction.isVolatile()) {
    return std::nullopt;
  }
  std::optional<LinearAddress> address = LinearAddress::of(pointer);
  if (!address) {
    return std::nullopt;
  }
  const int64_t bytes = instruction.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction));
  return LinearAccess{&instruction, std::move(*address), bytes};
}

}  // namespace weft::compiler
