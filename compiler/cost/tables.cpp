#include "compiler/cost/tables.h"

#include <llvm/Support/KnownBits.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/linear_address.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr int64_t kWordBytes = 4;

uint64_t bytesOf(const Instruction& load) { return load.getDataLayout().getTypeStoreSize(load.getType()); }

bool isEarlier(const Value* a, const Value* b, const Flow& flow) {
  if (isa<Instruction>(a) && isa<Instruction>(b)) {
    return flow.isEarlier(*cast<Instruction>(a), *cast<Instruction>(b));
  }
  const auto rank = [](const Value* each) {
    return isa<llvm::Argument>(each) ? cast<llvm::Argument>(each)->getArgNo() : UINT_MAX;
  };
  return rank(a) < rank(b);
}

ConstantRange rangeOf(const Value* term, const DataLayout& layout) {
  if (isa<ZExtInst, SExtInst>(term)) {
    const Value* source = cast<CastInst>(term)->getOperand(0);
    const ConstantRange range = rangeOf(source, layout);
    return isa<ZExtInst>(term) ? range.zeroExtend(term->getType()->getIntegerBitWidth())
                               : range.signExtend(term->getType()->getIntegerBitWidth());
  }
  return computeConstantRange(term, false)
      .intersectWith(ConstantRange::fromKnownBits(computeKnownBits(term, layout), false));
}

/// Narrows `table` to what its own terms can reach. Returns false if they have no small bound.
bool boundByTerms(Table& table, const Instruction& load) {
  int64_t lowest = 0;
  int64_t highest = 0;
  for (const auto& [term, scale] : table.own) {
    const ConstantRange range = rangeOf(term, load.getDataLayout());
    if (range.isEmptySet() || range.getMinSignedBits() > 16 || AbsoluteValue(scale) > kArenaMargin) {
      return false;
    }
    const auto [low, high] =
        std::minmax({range.getSignedMin().getSExtValue() * scale, range.getSignedMax().getSExtValue() * scale});
    lowest += low;
    highest += high;
  }
  table.start += lowest;
  table.bias = -lowest;
  table.bytes = highest - lowest + bytesOf(load);
  return true;
}

/// Whatever its index, a load stays within its variable.
bool boundByVariable(Table& table) {
  const auto* variable = dyn_cast<GlobalVariable>(table.pointer);
  if (!variable) {
    return false;
  }
  table.own.append(std::exchange(table.shared, {}));
  table.bias = std::exchange(table.start, 0);
  table.bytes = variable->getDataLayout().getTypeAllocSize(variable->getValueType());
  return true;
}

}  // namespace

bool canLookUp(const Instruction& load, const Target& target) {
  const Type* element = load.getType()->getScalarType();
  return target.permuteOne != 0 && isa<LoadInst>(load) && cast<LoadInst>(load).isSimple() &&
         (element->isFloatingPointTy() || (element->isIntegerTy() && element->getIntegerBitWidth() % 8 == 0)) &&
         (bytesOf(load) <= 2 || bytesOf(load) % kWordBytes == 0) && boundedObjectOf(load.getOperand(0));
}

std::optional<Table> findTable(const Instruction& load, const Shapes& shapes, const Target& target) {
  const std::optional<LinearAddress> address =
      canLookUp(load, target) ? LinearAddress::of(load.getOperand(0), load.getDataLayout()) : std::nullopt;
  if (!address) {
    return std::nullopt;
  }
  Table table{.start = address->offset};
  for (const auto& [term, scale] : address->terms) {
    const bool isShared = shapes.of(term).lanes.isUniform();
    if (!term->getType()->isPointerTy()) {
      (isShared ? table.shared : table.own).emplace_back(const_cast<Value*>(term), scale);
    } else if (isShared) {
      table.pointer = const_cast<Value*>(term);
    }
  }
  if (!table.pointer || !(boundByTerms(table, load) || boundByVariable(table))) {
    return std::nullopt;
  }
  const int64_t unit = std::min<int64_t>(bytesOf(load), kWordBytes);
  const unsigned registerBytes = target.vectorBits / 8;
  const uint64_t permutes = divideCeil(table.bytes, registerBytes * (target.permuteTwo != 0 ? 2 : 1));
  // A gather takes about as long as a permute and a blend for every other lane.
  if (table.bias % unit != 0 || any_of(table.own, [&](const auto& each) { return each.second % unit != 0; }) ||
      permutes == 0 || table.bytes > kArenaMargin ||
      permutes * divideCeil(bytesOf(load), kWordBytes) > registerBytes / kWordBytes / 2) {
    return std::nullopt;
  }
  table.permutes = permutes;
  // The map's order follows where the values are in memory, and the code must not.
  for (Table::Terms* terms : {&table.shared, &table.own}) {
    sort(*terms, [&](const auto& a, const auto& b) { return isEarlier(a.first, b.first, shapes.flow()); });
  }
  return table;
}

}  // namespace weft::compiler
