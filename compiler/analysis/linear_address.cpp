#include "compiler/analysis/linear_address.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/accesses.h"
#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Offsets below this differ by the same in an object's low bits as in all 64.
constexpr int64_t kFarthestOffset = 1 << 28;

class Decomposer {
 public:
  Decomposer(const DataLayout& layout, unsigned bits) : layout_(layout), bits_(bits) {}

  void add(const Value* value, uint64_t scale) {
    if (const auto* constant = dyn_cast<ConstantInt>(value)) {
      offset_ += scale * lowBits(constant->getValue());
    } else if (++operations_ > tuning::kMostAddressOperations || !addParts(value, scale)) {
      terms_[value] = SignExtend64(terms_[value] + scale, bits_);
    }
  }

  LinearAddress finish() { return {std::move(terms_), SignExtend64(offset_, bits_), bits_}; }

 private:
  static uint64_t lowBits(const APInt& value) { return value.sextOrTrunc(64).getZExtValue(); }

  /// Whether `value` may wrap without a change to the bits of the address that count.
  bool mayWrap(const Value* value, uint64_t scale) const {
    return value->getType()->getScalarSizeInBits() + countr_zero(scale) >= bits_;
  }

  bool addParts(const Value* value, uint64_t scale) {
    if (const auto* address = dyn_cast<GEPOperator>(value)) {
      return addIndices(*address, scale);
    }
    if (!value->getType()->isIntegerTy() || !mayWrap(value, scale)) {
      return false;
    }
    const Value* left = nullptr;
    const Value* right = nullptr;
    const APInt* constant = nullptr;
    if (match(value, m_CombineOr(m_ZExtOrSExt(m_Value(left)), m_Trunc(m_Value(left)))) && mayWrap(left, scale)) {
      add(left, scale);
    } else if (match(value, m_AddLike(m_Value(left), m_Value(right)))) {
      add(left, scale);
      add(right, scale);
    } else if (match(value, m_Sub(m_Value(left), m_Value(right)))) {
      add(left, scale);
      add(right, -scale);
    } else if (match(value, m_Mul(m_Value(left), m_APInt(constant)))) {
      add(left, scale * lowBits(*constant));
    } else if (match(value, m_Shl(m_Value(left), m_APInt(constant))) &&
               constant->ult(std::min(64U, constant->getBitWidth()))) {
      add(left, scale << constant->getZExtValue());
    } else {
      return false;
    }
    return true;
  }

  bool addIndices(const GEPOperator& address, uint64_t scale) {
    SmallMapVector<Value*, APInt, 4> indices;
    APInt constant(64, 0);
    if (!address.collectOffset(layout_, 64, indices, constant)) {
      return false;
    }
    offset_ += scale * lowBits(constant);
    add(address.getPointerOperand(), scale);
    for (const auto& [index, size] : indices) {
      add(index, scale * lowBits(size));
    }
    return true;
  }

  const DataLayout& layout_;
  const unsigned bits_;
  std::map<const Value*, int64_t> terms_;
  uint64_t offset_ = 0;
  unsigned operations_ = 0;
};

}  // namespace

std::optional<LinearAddress> LinearAddress::of(const Value* pointer, const DataLayout& layout) {
  Decomposer decomposer(layout, addressBitsOf(pointer));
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
  std::optional<LinearAddress> address = LinearAddress::of(pointer, instruction.getDataLayout());
  if (!address) {
    return std::nullopt;
  }
  const int64_t bytes = instruction.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction));
  return LinearAccess{&instruction, std::move(*address), bytes};
}

}  // namespace weft::compiler
