#include "compiler/schedule/form_dot_products.h"

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/linear_address.h"
#include "compiler/analysis/narrow_terms.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/simplifier.h"

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

using Kind = NarrowTerm::Kind;

/// Where an operand comes from: a number for its vector, or for the loads beside it, and its byte in that.
struct Place {
  unsigned source;
  int64_t offset;
};

class Places {
 public:
  explicit Places(const Shapes& shapes) : shapes_(shapes) {
    unsigned epoch = 0;
    for (const BasicBlock* block : shapes.flow().blocks()) {
      ++epoch;
      for (const Instruction& each : *block) {
        epochs_[&each] = epoch += each.mayWriteToMemory();
      }
    }
  }

  std::optional<Place> of(Value* operand, unsigned wordBytes) {
    Value* vector = nullptr;
    uint64_t index = 0;
    if (match(operand, m_ExtractElt(m_Value(vector), m_ConstantInt(index)))) {
      return vector->getType()->getPrimitiveSizeInBits() % (8 * wordBytes) == 0
                 ? std::optional(Place{numberOf({0, {{vector, 0}}}),
                                       static_cast<int64_t>(index * operand->getType()->getScalarSizeInBits() / 8)})
                 : std::nullopt;
    }
    auto* load = dyn_cast<LoadInst>(operand);
    const std::optional<LinearAccess> access = load ? LinearAccess::of(*load) : std::nullopt;
    // Bytes that are adjacent across lanes fill a register as they are.
    if (!access ||
        is_contained({Pattern::Contiguous, Pattern::Reversed, Pattern::LikelyContiguous}, patternOf(*load, shapes_))) {
      return std::nullopt;
    }
    return Place{numberOf({epochs_.at(load), access->address.terms}), access->begin()};
  }

 private:
  using Source = std::pair<unsigned, std::map<const Value*, int64_t>>;

  unsigned numberOf(Source source) { return sources_.try_emplace(std::move(source), sources_.size()).first->second; }

  const Shapes& shapes_;
  DenseMap<const Instruction*, unsigned> epochs_;  ///< Nothing is written between two instructions of one.
  std::map<Source, unsigned> sources_;
};

unsigned wordBytesOf(const NarrowTerm& term) { return term.kind == Kind::Distance ? 8 : 4; }

/// The terms that one instruction computes, in the order of their places.
using Word = SmallVector<NarrowTerm, 8>;

struct Sum {
  Instruction* root;
  SmallVector<Word, 0> words;
  SmallVector<Value*> rest;
};

bool isLink(const Value* value, const Instruction& root) {
  return match(value, m_Add(m_Value(), m_Value())) && value->hasOneUse() && isa<Instruction>(value) &&
         cast<Instruction>(value)->getParent() == root.getParent();
}

bool isRoot(const Instruction& sum) {
  if (!sum.getType()->isIntegerTy(32) || sum.getOpcode() != Instruction::Add) {
    return false;
  }
  return !sum.hasOneUse() || sum.user_back()->getOpcode() != Instruction::Add || !isLink(&sum, *sum.user_back());
}

bool hasInstruction(const NarrowTerm& term) {
  return term.operandBytes() == 1 ||
         (term.kind == Kind::Product && term.operands[0].isSigned && term.operands[1].isSigned);
}

Sum takeApart(Instruction& root, Places& places) {
  Sum sum{&root};
  // Terms that can share a word, by the offset of their first operand.
  std::map<std::tuple<Kind, unsigned, unsigned, int64_t, bool, bool, unsigned>,
           std::map<int64_t, std::pair<NarrowTerm, Value*>>>
      rows;
  SmallVector<Value*> addends(root.operands());
  for (Value* addend : growing(addends)) {
    if (isLink(addend, root)) {
      append_range(addends, cast<User>(addend)->operands());
      continue;
    }
    std::optional<NarrowTerm> term = NarrowTerm::of(addend);
    std::optional<Place> a =
        term && hasInstruction(*term) ? places.of(term->operands[0].value, wordBytesOf(*term)) : std::nullopt;
    std::optional<Place> b = a ? places.of(term->operands[1].value, wordBytesOf(*term)) : std::nullopt;
    if (b && std::tie(b->source, b->offset) < std::tie(a->source, a->offset)) {
      std::swap(a, b);
      std::swap(term->operands[0], term->operands[1]);
    }
    if (!b || !rows[{term->kind, a->source, b->source, b->offset - a->offset, term->operands[0].isSigned,
                     term->operands[1].isSigned, term->operandBytes()}]
                   .try_emplace(a->offset, *term, addend)
                   .second) {
      sum.rest.push_back(addend);
    }
  }
  for (auto& row : make_second_range(rows)) {
    while (!row.empty()) {
      const int64_t first = row.begin()->first;
      const auto [term, addend] = row.begin()->second;
      const auto offsets = map_to_vector(seq(wordBytesOf(term) / term.operandBytes()),
                                         [&](int64_t index) { return first + index * term.operandBytes(); });
      const bool startsWords = all_of(term.operands, [&](const NarrowTerm::Operand& each) {
        return isa<LoadInst>(each.value) || places.of(each.value, wordBytesOf(term))->offset % wordBytesOf(term) == 0;
      });
      if (startsWords && all_of(offsets, [&](int64_t offset) { return row.contains(offset); })) {
        sum.words.push_back(
            map_to_vector<8>(offsets, [&](int64_t offset) { return row.extract(offset).mapped().first; }));
      } else {
        sum.rest.push_back(addend);
        row.erase(first);
      }
    }
  }
  return sum;
}

/// One operand of all the terms, as one integer.
Value* emitOperand(Builder& builder, const Word& word, unsigned side) {
  const unsigned bytes = wordBytesOf(word.front());
  Type* type = builder.getIntNTy(8 * bytes);
  if (auto* component = dyn_cast<ExtractElementInst>(word.front().operands[side].value)) {
    Value* vector = builder.CreateFreeze(component->getVectorOperand());
    const unsigned words = componentsOf(vector->getType()) / word.size();
    const uint64_t index = cast<ConstantInt>(component->getIndexOperand())->getZExtValue() / word.size();
    return words == 1
               ? builder.CreateBitCast(vector, type)
               : builder.CreateExtractElement(builder.CreateBitCast(vector, FixedVectorType::get(type, words)), index);
  }
  const auto loads =
      map_to_vector(word, [&](const NarrowTerm& each) { return cast<LoadInst>(each.operands[side].value); });
  Value* address = loads.front()->getPointerOperand();
  // A private array can then be interleaved by the word.
  if (auto* array = dyn_cast_or_null<AllocaInst>(objectOf(address))) {
    array->setAlignment(std::max(array->getAlign(), Align(bytes)));
  }
  Builder atLast(*max_element(loads, [](const LoadInst* a, const LoadInst* b) { return a->comesBefore(b); }));
  LoadInst* whole = atLast.CreateAlignedLoad(type, address, getKnownAlignment(address, loads.front()->getDataLayout()));
  whole->copyMetadata(*loads.front(), {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
  return whole;
}

/// Bytes are multiplied as shorts: first the even ones, and then the odd.
Value* emitByteProducts(Builder& builder, const NarrowTerm& term, std::array<Value*, 2> words) {
  const auto multiply = [&](bool areOdd) {
    std::array<Value*, 2> halves{};
    for (const auto& [half, word, operand] : zip_equal(halves, words, term.operands)) {
      half = builder.CreateBitCast(word, FixedVectorType::get(builder.getInt16Ty(), 2));
      half = operand.isSigned ? builder.CreateAShr(areOdd ? half : builder.CreateShl(half, 8), 8)
             : areOdd         ? builder.CreateLShr(half, 8)
                              : builder.CreateAnd(half, 255);
    }
    if (term.kind == Kind::SquaredDistance) {
      halves.fill(builder.CreateSub(halves[0], halves[1]));
    }
    Value* left = builder.CreateBitCast(halves[0], builder.getInt32Ty());
    return insertWordOperation(builder, Primitive::DotShorts, left,
                               builder.CreateBitCast(halves[1], builder.getInt32Ty()));
  };
  Value* even = multiply(false);
  return builder.CreateAdd(even, multiply(true));
}

Value* emit(const Sum& sum) {
  Builder builder(sum.root);
  Value* distances = nullptr;
  Value* total = nullptr;
  const auto add = [&](Value*& to, Value* more) { to = to ? builder.CreateAdd(to, more) : more; };
  for (const Word& word : sum.words) {
    const std::array operands = {emitOperand(builder, word, 0), emitOperand(builder, word, 1)};
    if (word.front().kind == Kind::Distance) {
      add(distances, insertWordOperation(builder, Primitive::SumDistances, operands[0], operands[1]));
    } else {
      add(total, word.front().operandBytes() == 1
                     ? emitByteProducts(builder, word.front(), operands)
                     : insertWordOperation(builder, Primitive::DotShorts, operands[0], operands[1]));
    }
  }
  if (distances) {
    add(total, builder.CreateTrunc(distances, builder.getInt32Ty()));
  }
  for (Value* addend : sum.rest) {
    add(total, addend);
  }
  return total;
}

}  // namespace

Changed formDotProducts(Kernel& kernel, Analyses& analyses) {
  Function& body = *kernel.body;
  if (kernel.target.dotShorts == 0 ||
      none_of(instructions(body), [](Instruction& each) { return NarrowTerm::of(&each).has_value(); })) {
    return Changed::Nothing;
  }
  const Shapes& shapes = analyses.shapes(body, Extent::oneVector(kernel));
  Places places(shapes);
  std::vector<Sum> sums;
  for (Instruction& root : make_filter_range(instructions(body), isRoot)) {
    if (Sum sum = takeApart(root, places); !sum.words.empty() && !shapes.of(&root).isUniform()) {
      sums.push_back(std::move(sum));
    }
  }
  // One sum may be an addend of another.
  const auto totals = map_to_vector(sums, emit);
  for (const auto& [sum, total] : zip_equal(sums, totals)) {
    sum.root->replaceAllUsesWith(total);
  }
  if (sums.empty()) {
    return Changed::Nothing;
  }
  kernel.simplifier.dropDeadAndRepeated(body);
  return Changed::ControlFlow;
}

}  // namespace weft::compiler
