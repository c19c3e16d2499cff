#include "compiler/schedule/slp_graph.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Three components take the room of four.
bool fills(size_t members, const Value* vector) {
  const unsigned width = cast<FixedVectorType>(vector->getType())->getNumElements();
  return members == width || (members == 3 && width == 4);
}

std::optional<Pack> asSource(const Members& members) {
  Value* vector = nullptr;
  const bool areInOrder = match(members.front(), m_ExtractElt(m_Value(vector), m_Value())) &&
                          all_of(enumerate(members), [&](const auto& each) {
                            return match(each.value(), m_ExtractElt(m_Specific(vector), m_SpecificInt(each.index())));
                          });
  return areInOrder && fills(members.size(), vector) ? std::optional(Pack{Pack::Kind::Source, members, vector})
                                                     : std::nullopt;
}

std::optional<Pack> asSink(const Members& members) {
  for (const auto& [index, member] : enumerate(members)) {
    if (!match(member, m_InsertElt(m_Value(), m_Value(), m_SpecificInt(index)))) {
      return std::nullopt;
    }
    const Value* before = cast<User>(member)->getOperand(0);
    if (index == 0 ? !isa<UndefValue>(before) : before != members[index - 1] || !before->hasOneUse()) {
      return std::nullopt;
    }
  }
  return fills(members.size(), members.back()) ? std::optional(Pack{Pack::Kind::Sink, members, members.back()})
                                               : std::nullopt;
}

bool hasWholeForm(const Instruction& instruction) {
  auto isNumber = [](const Value* value) {
    return value->getType()->isIntegerTy() || value->getType()->isFloatingPointTy();
  };
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
    return isNumber(call) && isTriviallyVectorizable(call->getIntrinsicID());
  }
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, PHINode>(instruction) &&
         !instruction.isIntDivRem() && isNumber(&instruction) && all_of(instruction.operands(), isNumber) &&
         !(isa<PHINode>(instruction) && instruction.getType()->isIntegerTy(1));
}

}  // namespace

Instruction& Pack::last() const {
  if (kind == Kind::Sink) {
    return *cast<Instruction>(vector);
  }
  return *cast<Instruction>(*max_element(
      members, [](Value* a, Value* b) { return cast<Instruction>(a)->comesBefore(cast<Instruction>(b)); }));
}

SmallVector<unsigned> Pack::operandNumbers() const {
  if (kind != Kind::Operation) {
    return kind == Kind::Sink ? SmallVector<unsigned>{1} : SmallVector<unsigned>();
  }
  const auto* call = dyn_cast<IntrinsicInst>(&first());
  return filter_to_vector(seq(call ? call->arg_size() : first().getNumOperands()), [&](unsigned number) {
    return !call || !isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(), number, nullptr);
  });
}

Members Pack::operand(unsigned number) const {
  const auto* phi = dyn_cast<PHINode>(&first());
  return map_to_vector<4>(members, [&](Value* member) {
    return phi ? cast<PHINode>(member)->getIncomingValueForBlock(phi->getIncomingBlock(number))
               : cast<User>(member)->getOperand(number);
  });
}

SlpGraph::SlpGraph(Pack seed, const Shapes& shapes, DenseSet<const Value*>& claimed)
    : shapes_(shapes), claimed_(claimed) {
  add(std::move(seed));
  for (const Pack& pack : growing(packs_)) {
    for (const unsigned number : pack.operandNumbers()) {
      growTo(pack.operand(number));
    }
    if (pack.kind != Pack::Kind::Sink) {
      growToUsers(pack.members);
    }
  }
}

const Pack* SlpGraph::find(const Members& members) const {
  const auto found = packOf_.find(members.front());
  return found != packOf_.end() && packs_[found->second].members == members ? &packs_[found->second] : nullptr;
}

bool SlpGraph::isTakenWhole(const Use& use, const Pack& pack) const {
  const auto found = packOf_.find(use.getUser());
  return found != packOf_.end() && any_of(packs_[found->second].operandNumbers(), [&](unsigned number) {
           return packs_[found->second].operand(number) == pack.members;
         });
}

void SlpGraph::add(Pack pack) {
  for (const Value* member : pack.members) {
    claimed_.insert(member);
    packOf_[member] = packs_.size();
  }
  packs_.push_back(std::move(pack));
}

void SlpGraph::growTo(const Members& members) {
  if (any_of(members, [&](const Value* each) { return claimed_.contains(each) || shapes_.of(each).lanes.amount; }) ||
      SmallPtrSet<Value*, 4>(from_range, members).size() != members.size()) {
    return;
  }
  if (std::optional<Pack> source = asSource(members)) {
    add(std::move(*source));
  } else if (std::optional<Pack> sink = asSink(members)) {
    add(std::move(*sink));
  } else if (areAlike(members)) {
    add({Pack::Kind::Operation, members});
  }
}

// Components that came from one vector are used in the same order.
void SlpGraph::growToUsers(const Members& members) {
  SmallVector<Members> users(members.front()->getNumUses());
  for (Value* member : members) {
    auto inOrder = map_to_vector(member->users(), CastTo<Instruction>);
    if (inOrder.size() != users.size()) {
      return;
    }
    sort(inOrder, [&](const Instruction* a, const Instruction* b) { return shapes_.flow().isEarlier(*a, *b); });
    for (const auto& [alike, user] : zip_equal(users, inOrder)) {
      alike.push_back(user);
    }
  }
  for (const Members& alike : users) {
    growTo(alike);
  }
}

bool SlpGraph::areAlike(const Members& members) const {
  const Pack pack{Pack::Kind::Operation, members};
  if (!all_of(members, IsaPred<Instruction>) || !hasWholeForm(pack.first())) {
    return false;
  }
  const SmallVector<unsigned> differing = pack.operandNumbers();
  return all_of(map_range(members, CastTo<Instruction>), [&](const Instruction* member) {
    return member->getParent() == pack.first().getParent() && member->isSameOperationAs(&pack.first()) &&
           all_of(member->operands(), [&](const Use& operand) {
             const unsigned number = operand.getOperandNo();
             return is_contained(differing, number) ? !is_contained(members, operand.get()) || isa<PHINode>(member)
                                                    : operand == pack.first().getOperand(number);
           });
  });
}

std::optional<Pack> findSeed(Instruction& access) {
  const auto* type = isa<LoadInst, StoreInst>(access) ? dyn_cast<FixedVectorType>(getLoadStoreType(&access)) : nullptr;
  if (!type || getLoadStoreAddressSpace(&access) == kPrivate) {
    return std::nullopt;
  }
  Members members(type->getNumElements(), nullptr);
  auto place = [&](Value* member, uint64_t index) {
    if (index < members.size()) {
      members[index] = member;
    }
  };
  uint64_t index = 0;
  for (User* user : access.users()) {
    if (match(user, m_ExtractElt(m_Value(), m_ConstantInt(index)))) {
      place(user, index);
    }
  }
  for (Value* rest = access.getOperand(0); match(rest, m_InsertElt(m_Value(), m_Value(), m_ConstantInt(index)));
       rest = cast<User>(rest)->getOperand(0)) {
    place(rest, index);
  }
  if (members.size() == 4 && !members.back()) {
    members.pop_back();
  }
  if (members.size() < 2 || is_contained(members, nullptr)) {
    return std::nullopt;
  }
  return isa<LoadInst>(access) ? asSource(members) : asSink(members);
}

}  // namespace weft::compiler
