#include "compiler/schedule/narrow_arithmetic.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/integer_ranges.h"
#include "compiler/analysis/narrow_terms.h"
#include "compiler/cost/prices.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/simplifier.h"

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr unsigned kBits = 16;

bool isWidened(const Value* value) {
  return isa<ZExtInst, SExtInst>(value) && cast<CastInst>(value)->getSrcTy()->getScalarSizeInBits() <= kBits;
}

/// The distance between two unsigned values needs no more bits than they have. Returns whether `instruction` was one.
bool narrowDistance(Instruction& instruction) {
  const std::optional<NarrowTerm> term = NarrowTerm::of(&instruction);
  if (!term || term->kind != NarrowTerm::Kind::Distance || isa<ZExtInst>(instruction)) {
    return false;
  }
  Value* a = term->operands[0].value;
  Value* b = term->operands[1].value;
  Builder builder(&instruction);
  Value* larger = builder.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
  Value* distance = builder.CreateSub(larger, builder.CreateBinaryIntrinsic(Intrinsic::umin, a, b));
  instruction.replaceAllUsesWith(builder.CreateZExt(distance, instruction.getType()));
  return true;
}

/// The operands that have the type of the result, or that a comparison compares.
auto numbersOf(Instruction& instruction) {
  return make_filter_range(instruction.operands(), [](const Use& each) { return each->getType()->isIntegerTy(32); });
}

class Narrower {
 public:
  explicit Narrower(const Shapes& shapes) : shapes_(shapes), ranges_(shapes.flow()) {}

  /// Returns whether there was anything to narrow.
  bool narrow() {
    for (BasicBlock* block : shapes_.flow().blocks()) {
      members_.insert_range(
          make_filter_range(make_pointer_range(*block), [&](Instruction* each) { return fits(*each); }));
    }
    const auto lacksOperand = [&](Instruction* each) {
      return !all_of(numbersOf(*each), [&](Value* operand) { return isAtHand(operand); });
    };
    for (auto lacking = filter_to_vector(members_, lacksOperand); !lacking.empty();) {
      if (Instruction* member = lacking.pop_back_val(); dropped_.insert(member).second) {
        append_range(lacking, make_filter_range(map_range(member->users(), CastTo<Instruction>),
                                                [&](Instruction* user) { return members_.contains(user); }));
      }
    }
    members_.remove_if([&](Instruction* each) { return dropped_.contains(each); });
    dropUnprofitable();
    rewrite();
    return !members_.empty();
  }

 private:
  bool fitsSigned(const Value* value) { return ranges_.of(value).getMinSignedBits() <= kBits; }
  bool fitsUnsigned(const Value* value) { return ranges_.of(value).getActiveBits() <= kBits; }
  bool areSigned(Instruction& instruction) {
    return all_of(numbersOf(instruction), [&](Value* each) { return fitsSigned(each); });
  }
  bool areUnsigned(Instruction& instruction) {
    return all_of(numbersOf(instruction), [&](Value* each) { return fitsUnsigned(each); });
  }

  /// Whether the low halves of its operands settle `instruction`.
  bool fits(Instruction& instruction) {
    // What has a stride stays scalar, or is an index.
    const bool varies = !shapes_.of(&instruction).lanes.holdsInLow32Bits();
    if (isa<ICmpInst>(instruction)) {
      return varies && !numbersOf(instruction).empty() && (areSigned(instruction) || areUnsigned(instruction));
    }
    if (!varies || !instruction.getType()->isIntegerTy(32) ||
        !(fitsSigned(&instruction) || fitsUnsigned(&instruction))) {
      return false;
    }
    if (instruction.isShift()) {
      return match(instruction.getOperand(1), m_SpecificInt_ICMP(CmpInst::ICMP_ULT, APInt(32, kBits))) &&
             (instruction.getOpcode() == Instruction::Shl ||
              (instruction.isArithmeticShift() ? areSigned(instruction) : areUnsigned(instruction)));
    }
    if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction)) {
      return areSigned(instruction) || (!extreme->isSigned() && areUnsigned(instruction));
    }
    return (isa<BinaryOperator, PHINode, SelectInst>(instruction) && !instruction.isIntDivRem()) ||
           (match(&instruction, m_Intrinsic<Intrinsic::abs>()) && areSigned(instruction));
  }

  bool isAtHand(Value* value) const {
    return isWidened(value) || shapes_.of(value).isUniform() || members_.contains(dyn_cast<Instruction>(value));
  }

  bool isUsedWide(const Instruction* member) const {
    return !isa<ICmpInst>(member) && any_of(member->users(), [&](const User* user) {
      return !members_.contains(const_cast<Instruction*>(cast<Instruction>(user))) &&
             (!isa<TruncInst>(user) || user->getType()->getIntegerBitWidth() > kBits);
    });
  }

  /// Keeps the connected parts that start from narrow data, and have several operations for each result to widen.
  void dropUnprofitable() {
    EquivalenceClasses<Instruction*> parts;
    for (Instruction* member : members_) {
      parts.insert(member);
      for (Value* operand : numbersOf(*member)) {
        if (members_.contains(dyn_cast<Instruction>(operand))) {
          parts.unionSets(member, cast<Instruction>(operand));
        }
      }
    }
    DenseMap<Instruction*, double> gains;
    DenseSet<Instruction*> haveData;
    for (Instruction* member : members_) {
      Instruction* part = parts.getLeaderValue(member);
      const double saved = isa<PHINode>(member) ? 0 : 1 + count_if(numbersOf(*member), isWidened);
      gains[part] += (saved - (isUsedWide(member) ? tuning::kWideningOperations : 0)) *
                     frequencyOf(member->getParent(), shapes_.flow());
      if (any_of(numbersOf(*member), [](const Value* each) {
            return isWidened(each) && !cast<CastInst>(each)->getSrcTy()->isIntegerTy(1);
          })) {
        haveData.insert(part);
      }
    }
    members_.remove_if([&](Instruction* each) {
      return gains.at(parts.getLeaderValue(each)) <= 0 || !haveData.contains(parts.getLeaderValue(each));
    });
  }

  Value* lowHalfOf(const Use& use) {
    if (Value* known = narrow_.lookup(use.get())) {
      return known;
    }
    auto* phi = dyn_cast<PHINode>(use.getUser());
    Builder builder(phi ? phi->getIncomingBlock(use)->getTerminator() : cast<Instruction>(use.getUser()));
    return isWidened(use)
               ? builder.CreateIntCast(cast<CastInst>(use)->getOperand(0), builder.getIntNTy(kBits), isa<SExtInst>(use))
               : builder.CreateTrunc(use, builder.getIntNTy(kBits));
  }

  Value* emit(Instruction& member) {
    Builder builder(&member);
    if (const auto* phi = dyn_cast<PHINode>(&member)) {
      return builder.CreatePHI(builder.getIntNTy(kBits), phi->getNumIncomingValues());
    }
    const auto operands = map_to_vector(numbersOf(member), [&](const Use& use) { return lowHalfOf(use); });
    if (const auto* comparison = dyn_cast<ICmpInst>(&member)) {
      return builder.CreateICmp(areSigned(member) ? comparison->getPredicate() : comparison->getUnsignedPredicate(),
                                operands[0], operands[1]);
    }
    if (const auto* call = dyn_cast<IntrinsicInst>(&member)) {
      return builder.CreateBinaryIntrinsic(call->getIntrinsicID(), operands[0],
                                           operands.size() > 1 ? operands[1] : builder.getFalse());
    }
    return isa<SelectInst>(member)
               ? builder.CreateSelect(member.getOperand(0), operands[0], operands[1])
               : builder.CreateBinOp(cast<BinaryOperator>(member).getOpcode(), operands[0], operands[1]);
  }

  void rewrite() {
    for (Instruction* member : members_) {
      Value* narrow = emit(*member);
      narrow_[member] = narrow;
    }
    for (Instruction* member : make_filter_range(members_, IsaPred<PHINode>)) {
      for (const auto& [incoming, block] : zip(member->operands(), cast<PHINode>(member)->blocks())) {
        cast<PHINode>(narrow_.at(member))->addIncoming(lowHalfOf(incoming), block);
      }
    }
    const auto isSigned =
        map_to_vector(members_, [&](Instruction* each) { return !isa<ICmpInst>(each) && !fitsUnsigned(each); });
    for (const auto& [member, hasSign] : zip(members_, isSigned)) {
      Builder builder(member->getParent(), *member->getInsertionPointAfterDef());
      member->replaceAllUsesWith(builder.CreateIntCast(narrow_.at(member), member->getType(), hasSign));
    }
  }

  const Shapes& shapes_;
  IntegerRanges ranges_;
  SetVector<Instruction*> members_;
  DenseSet<Instruction*> dropped_;
  DenseMap<const Value*, Value*> narrow_;
};

}  // namespace

Changed narrowArithmetic(Kernel& kernel, Analyses& analyses) {
  Function& body = *kernel.body;
  if (none_of(instructions(body), [](const Instruction& each) {
        return isWidened(&each) && each.getOperand(0)->getType()->getScalarSizeInBits() > 1;
      })) {
    return Changed::Nothing;
  }
  const bool hasDistances = count_if(instructions(body), narrowDistance) > 0;
  analyses.drop(hasDistances ? Changed::Instructions : Changed::Nothing);
  if (!Narrower(analyses.shapes(body, Extent::oneVector(kernel))).narrow() && !hasDistances) {
    return Changed::Nothing;
  }
  kernel.simplifier.dropDeadAndRepeated(body);
  return Changed::ControlFlow;
}

}  // namespace weft::compiler
