#include "compiler/lower/prove_progress.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/waiting.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/make_reducible.h"
#include "compiler/ir/subroutines.h"

namespace weft::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

using Instructions = SetVector<const Instruction*>;

/// Of a copy, its source.
const Value* pointerOf(const Instruction& access) {
  return addressReadBy(access) ? addressReadBy(access) : addressWrittenBy(access);
}

bool changesMemory(const Instruction& instruction) { return addressWrittenBy(instruction) != nullptr; }

const Value* withoutBitCast(const Value* value) {
  return isa<BitCastInst>(value) ? cast<User>(value)->getOperand(0) : value;
}

/// The amount by which `instruction` counts, or 0 if it is no counter.
int64_t stepOf(const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  const auto* amount = update ? dyn_cast<ConstantInt>(update->getValOperand()) : nullptr;
  if (!amount) {
    return 0;
  }
  return update->getOperation() == AtomicRMWInst::Add   ? amount->getSExtValue()
         : update->getOperation() == AtomicRMWInst::Sub ? (-amount->getValue()).getSExtValue()
                                                        : 0;
}

/// The functions that may touch memory which other work-items can write.
DenseSet<const Function*> findSharingFunctions(const Kernel& kernel) {
  SetVector<const Function*> sharing;
  for (const Function* function : kernel.functions()) {
    if (any_of(instructions(function), [&](const Instruction& each) {
          return isShared(addressReadBy(each)) || isShared(addressWrittenBy(each));
        })) {
      sharing.insert(function);
    }
  }
  for (const Function* function : growing(sharing)) {
    for (const User* call : function->users()) {
      sharing.insert(cast<Instruction>(call)->getFunction());
    }
  }
  return {from_range, sharing};
}

/// A compare-and-exchange in a loop, and whether the loop only retries it.
class Retry {
 public:
  Retry(const AtomicCmpXchgInst& exchange, const Loop& loop) : exchange_(exchange), loop_(loop) {}

  /// A lock expects something else: to find it free.
  bool expectsWhatItLastSaw() const {
    const Value* expected = withoutBitCast(exchange_.getCompareOperand());
    const auto* phi = dyn_cast<PHINode>(expected);
    if (!phi || phi->getParent() != loop_.getHeader()) {
      return isSeen(expected);
    }
    return isInvariant(exchange_.getPointerOperand()) && all_of(phi->incoming_values(), [&](const Use& incoming) {
             return !loop_.contains(phi->getIncomingBlock(incoming)) || isSeen(incoming);
           });
  }

  bool leavesOnSuccessAt(const BasicBlock& block) const {
    const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    const auto taken = branch && branch->isConditional() ? onSuccess(branch->getCondition()) : std::nullopt;
    return taken && !loop_.contains(branch->getSuccessor(*taken ? 0 : 1));
  }

 private:
  bool isInvariant(const Value* value) const {
    return loop_.isLoopInvariant(value) ||
           (isa<GetElementPtrInst, CastInst>(value) &&
            all_of(cast<User>(value)->operand_values(), [&](const Value* each) { return isInvariant(each); }));
  }

  bool isFound(const Value* value) const {
    return match(withoutBitCast(value), m_ExtractValue<0>(m_Specific(&exchange_)));
  }

  /// Whether `value` is what this iteration has read at the exchange's address.
  bool isSeen(const Value* value) const {
    const auto* read = dyn_cast<Instruction>(withoutBitCast(value));
    return isFound(value) || (read && loop_.contains(read) && !isa<AtomicCmpXchgInst>(read) &&
                              pointerOf(*read) == exchange_.getPointerOperand() &&
                              (isa<LoadInst>(read) || match(read->getOperand(1), m_Zero())));
  }

  /// The value of `condition` if the exchange succeeds, where that settles it.
  std::optional<bool> onSuccess(const Value* condition) const {
    const Value* left = nullptr;
    const Value* right = nullptr;
    CmpPredicate predicate;
    if (match(condition, m_ExtractValue<1>(m_Specific(&exchange_)))) {
      return true;
    }
    if (match(condition, m_Not(m_Value(left)))) {
      return transformOptional(onSuccess(left), std::logical_not());
    }
    if (match(condition, m_LogicalOp(m_Value(left), m_Value(right)))) {
      const bool decisive = match(condition, m_LogicalOr());
      return onSuccess(left) == decisive || onSuccess(right) == decisive ? std::optional(decisive) : std::nullopt;
    }
    if (!match(condition, m_Cmp(predicate, m_Value(left), m_Value(right))) || !CmpInst::isEquality(predicate) ||
        !isFound(isFound(right) ? right : left) ||
        withoutBitCast(isFound(right) ? left : right) != withoutBitCast(exchange_.getCompareOperand())) {
      return std::nullopt;
    }
    return is_contained({CmpInst::ICMP_EQ, CmpInst::FCMP_OEQ, CmpInst::FCMP_UEQ}, CmpInst::Predicate(predicate));
  }

  const AtomicCmpXchgInst& exchange_;
  const Loop& loop_;
};

/// What one loop may wait on.
class LoopJudge {
 public:
  LoopJudge(const Kernel& kernel, const DenseSet<const Function*>& sharing, const Loop& loop, LoopFacts& facts)
      : kernel_(kernel), sharing_(sharing), loop_(loop), facts_(facts), dominators_(facts.dominators) {
    for (const BasicBlock* block : loop.blocks()) {
      append_range(code_, make_pointer_range(*block));
      branches_.push_back(block->getTerminator());
    }
    writers_ = filter_to_vector(code_, [](const Instruction* each) { return changesMemory(*each); });
    calls_ = filter_to_vector(code_, subroutineCalledBy);
  }

  void addAwaitedPolls(DenseSet<const Instruction*>& awaited) const {
    if (none_of(code_, [](const Instruction* each) { return isPoll(*each); }) || onlyRetries()) {
      return;
    }
    Instructions steering = findSteering();
    // Between fences, a plain load may find something new each time.
    if (any_of(steering, [&](const Instruction* each) {
          return isSharingCall(each) || (isa<LoadInst, MemTransferInst>(each) && !isPoll(*each) &&
                                         mayRepeatItsTest(*each) && isShared(pointerOf(*each)));
        })) {
      steering.insert_range(make_filter_range(code_, IsaPred<FenceInst>));
    }
    awaited.insert_range(make_filter_range(
        steering, [&](const Instruction* each) { return isPoll(*each) && !isWarpTalk(*each) && !onlyCounts(*each); }));
  }

 private:
  bool isSharingCall(const Instruction* call) const { return sharing_.contains(subroutineCalledBy(call)); }

  /// Whether a call of a subroutine may touch what `address` points to.
  bool mayTouch(const Instruction* call, const Value* address) const {
    return isSharingCall(call) || is_contained({kPrivate, kGeneric}, addressSpaceOf(address));
  }

  bool isOnEveryRound(const BasicBlock* block) const {
    return all_of(predecessors(loop_.getHeader()), [&](const BasicBlock* latch) {
      return !loop_.contains(latch) || dominators_.dominates(block, latch);
    });
  }

  bool onlyRetries() const {
    return any_of(make_filter_range(writers_, IsaPred<AtomicCmpXchgInst>), [&](const Instruction* exchange) {
      const Retry retry(*cast<AtomicCmpXchgInst>(exchange), loop_);
      return isOnEveryRound(exchange->getParent()) && retry.expectsWhatItLastSaw() &&
             any_of(loop_.blocks(),
                    [&](const BasicBlock* block) { return isOnEveryRound(block) && retry.leavesOnSuccessAt(*block); });
    });
  }

  /// All that has a say in when the loop ends, or in whether it tries an atomic operation again.
  Instructions findSteering() const {
    Instructions steering;
    for (const Instruction* branch : branches_) {
      if (loop_.isLoopExiting(branch->getParent())) {
        steering.insert_range(isOnEveryRound(branch->getParent()) ? ArrayRef(branch) : ArrayRef(branches_));
      }
    }
    if (any_of(code_, [&](const Instruction* each) {
          return isPoll(*each) && each->isAtomic() && !isOnEveryRound(each->getParent());
        })) {
      steering.insert_range(make_filter_range(withSources({from_range, branches_}), [&](const Instruction* each) {
        return isa<LoadInst>(each)
                   ? addressSpaceOf(pointerOf(*each)) == kPrivate
                   : callsSubroutine(*each) || (isa<PHINode>(each) && each->getParent() == loop_.getHeader());
      }));
    }
    return withSources(std::move(steering));
  }

  /// With all in the loop that they depend on: through operands, through memory, and through branches.
  Instructions withSources(Instructions found) const {
    DenseSet<const BasicBlock*> deciding;
    for (const Instruction* each : growing(found)) {
      for (const Value* operand : make_filter_range(each->operand_values(), IsaPred<Instruction>)) {
        if (loop_.contains(cast<Instruction>(operand))) {
          found.insert(cast<Instruction>(operand));
        }
      }
      if (isa<LoadInst, MemTransferInst>(each) ||
          (addressReadBy(*each) && addressSpaceOf(pointerOf(*each)) == kLocal)) {
        found.insert_range(
            make_filter_range(writers_, [&](const Instruction* writer) { return mayOverlap(*each, *writer); }));
      }
      if (isa<LoadInst, MemTransferInst>(each)) {
        found.insert_range(
            make_filter_range(calls_, [&](const Instruction* call) { return mayTouch(call, pointerOf(*each)); }));
      } else if (callsSubroutine(*each)) {
        found.insert_range(calls_);
        found.insert_range(make_filter_range(
            writers_, [&](const Instruction* writer) { return mayTouch(each, addressWrittenBy(*writer)); }));
      }
      const bool isChoice = isa<PHINode>(each) && (each->getParent() != loop_.getHeader() || !loop_.getLoopLatch());
      const bool isConditional = each->mayHaveSideEffects() && !isOnEveryRound(each->getParent());
      if (isChoice || isConditional) {
        addBranchesBefore(each->getParent(), deciding, found);
      }
    }
    return found;
  }

  /// Adds the branches that a round may take on its way to `block`, but for those of the blocks in `known`.
  void addBranchesBefore(const BasicBlock* block, DenseSet<const BasicBlock*>& known, Instructions& found) const {
    for (SmallVector<const BasicBlock*> pending(predecessors(block)); !pending.empty();) {
      const BasicBlock* earlier = pending.pop_back_val();
      if (loop_.contains(earlier) && known.insert(earlier).second) {
        found.insert(earlier->getTerminator());
        if (earlier != loop_.getHeader()) {
          append_range(pending, predecessors(earlier));
        }
      }
    }
  }

  /// Code that counts on a warp's lock step reads volatile local memory all over, and needs lanes. It spins only if it
  /// can test one place against one value again and again, and write nothing there.
  bool isWarpTalk(const Instruction& poll) const {
    if (poll.isAtomic() || addressSpaceOf(pointerOf(poll)) != kLocal) {
      return false;
    }
    return !mayRepeatItsTest(poll) || any_of(writers_, [&](const Instruction* writer) {
      return writer->isVolatile() && !writer->isAtomic() && mayHit(*writer, poll) && !isGuardedBy(*writer, poll);
    });
  }

  /// Whether the loop may read the same place, and compare what it finds with the same value, round after round.
  bool mayRepeatItsTest(const Instruction& read) const {
    const auto tests = filter_to_vector(
        code_, [&](const Instruction* each) { return isa<CmpInst>(each) && withOperands(each).contains(&read); });
    return !movesOn(pointerOf(read)) && (tests.empty() || any_of(read.users(), IsaPred<PHINode>) ||
                                         any_of(tests, [&](const Instruction* test) { return !movesOn(test); }));
  }

  bool mayHit(const Instruction& writer, const Instruction& poll) const {
    const auto addressOf = [&](const Value* pointer) { return facts_.evolution.getSCEV(const_cast<Value*>(pointer)); };
    if (!mayOverlap(poll, writer) || addressWrittenBy(writer)->getType() != pointerOf(poll)->getType()) {
      return mayOverlap(poll, writer);
    }
    // Another work-item may write where this one reads, so only a place that all read can be ruled out.
    const SCEV* polled = addressOf(pointerOf(poll));
    const SCEV* distance = facts_.evolution.getMinusSCEV(addressOf(addressWrittenBy(writer)), polled);
    return !isa<Constant>(pointerOf(poll)) || isa<SCEVCouldNotCompute>(distance) ||
           !facts_.evolution.isKnownNonZero(distance);
  }

  /// Whether the loop may go round without `writer` because of what `poll` has found.
  bool isGuardedBy(const Instruction& writer, const Instruction& poll) const {
    return !isOnEveryRound(writer.getParent()) && any_of(branches_, [&](const Instruction* branch) {
      const auto* condition = dyn_cast<Instruction>(branch->getOperand(0));
      return condition && !loop_.isLoopExiting(branch->getParent()) && dominators_.dominates(branch, &writer) &&
             withOperands(condition).contains(&poll);
    });
  }

  /// Whether `value` follows what the loop carries, and that is no lone counter which may stand still.
  bool movesOn(const Value* value) const {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || !loop_.contains(instruction)) {
      return false;
    }
    const auto phis = filter_to_vector(withOperands(instruction), IsaPred<PHINode>);
    return phis.size() > 1 || (phis.size() == 1 && none_of(phis.front()->operand_values(), [&](const Value* next) {
                                 return mayEqual(next, phis.front(), tuning::kDeepestExpression);
                               }));
  }

  static bool mayEqual(const Value* next, const Value* counter, unsigned depth) {
    const Value* flag = nullptr;
    if (next == counter ||
        (match(next, m_c_BinOp(m_Specific(counter), m_ZExtOrSExt(m_Value(flag)))) && flag->getType()->isIntegerTy(1))) {
      return true;
    }
    return depth > 0 && isa<PHINode, SelectInst>(next) &&
           any_of(cast<User>(next)->operand_values(),
                  [&](const Value* each) { return mayEqual(each, counter, depth - 1); });
  }

  /// `value` and the arithmetic in the loop that it is made of, as far as loads and phis.
  Instructions withOperands(const Instruction* value) const {
    Instructions found;
    found.insert(value);
    for (const Instruction* each : growing(found)) {
      for (const Value* operand : make_filter_range(each->operand_values(), IsaPred<Instruction>)) {
        if (isPure(*each) && loop_.contains(cast<Instruction>(operand))) {
          found.insert(cast<Instruction>(operand));
        }
      }
    }
    return found;
  }

  /// Whether all that the kernel does to a counter from here on is to move it by the same step. Whatever bound a
  /// work-item could be waiting for it to pass, its own steps then bring that about.
  bool onlyCounts(const Instruction& poll) const {
    return stepOf(poll) != 0 && !endsOnBitsOf(poll) &&
           all_of(instructions(*kernel_.body), [&](const Instruction& other) {
             if (!changesMemory(other) || !mayOverlap(poll, other) || stepOf(other) == stepOf(poll)) {
               return true;
             }
             // A plain store to the counter through another pointer would be a race.
             return !other.isAtomic() && !other.isVolatile() &&
                    (objectTouchedBy(other) != objectTouchedBy(poll) || !isPotentiallyReachable(&poll, &other));
           });
  }

  /// Whether an exit tests what `poll` gives for equality, which its own steps may never reach.
  bool endsOnBitsOf(const Instruction& poll) const {
    return any_of(branches_, [&](const Instruction* branch) {
      const auto* condition = dyn_cast<Instruction>(branch->getOperand(0));
      return loop_.isLoopExiting(branch->getParent()) && condition &&
             any_of(withOperands(condition), [&](const Instruction* test) {
               const bool isEquality = isa<ICmpInst>(test) ? cast<ICmpInst>(test)->isEquality()
                                                           : isa<TruncInst>(test) && test->getType()->isIntegerTy(1);
               return isEquality && withOperands(test).contains(&poll);
             });
    });
  }

  /// Null for a copy or a fill.
  static const Value* objectTouchedBy(const Instruction& access) {
    return !isa<MemIntrinsic>(access) ? getUnderlyingObject(pointerOf(access), 0) : nullptr;
  }

  /// Two counters are often words of one buffer.
  static bool areApartInOneObject(const Instruction& first, const Instruction& second) {
    constexpr uint64_t kLargestAtomic = 8;
    if (!isa<AtomicRMWInst>(first) || !isa<AtomicRMWInst>(second)) {
      return false;
    }
    const std::optional<int64_t> distance =
        pointerOf(first)->getPointerOffsetFrom(pointerOf(second), first.getDataLayout());
    const bool haveOneSize = first.getType() == second.getType();
    return distance && AbsoluteValue(*distance) >= (haveOneSize ? 1 : kLargestAtomic);
  }

  bool mayOverlap(const Instruction& first, const Instruction& second) const {
    const Value* one = objectTouchedBy(first);
    const Value* other = objectTouchedBy(second);
    if (!one || !other || one == other) {
      return !areApartInOneObject(first, second);
    }
    const unsigned space = addressSpaceOf(one);
    const unsigned otherSpace = addressSpaceOf(other);
    return (space == otherSpace || space == kGeneric || otherSpace == kGeneric) &&
           !(kernel_.isDistinctObject(one) && kernel_.isDistinctObject(other));
  }

  const Kernel& kernel_;
  const DenseSet<const Function*>& sharing_;
  const Loop& loop_;
  LoopFacts& facts_;
  const DominatorTree& dominators_;
  SmallVector<const Instruction*> code_;
  SmallVector<const Instruction*> branches_;
  SmallVector<const Instruction*> writers_;
  SmallVector<const Instruction*> calls_;
};

}  // namespace

void proveProgress(Kernel& kernel) {
  Function& body = *kernel.body;
  if (none_of(instructions(body), isPoll)) {
    return;
  }
  makeReducible(body);
  LoopFacts facts(body);
  const DenseSet<const Function*> sharing = findSharingFunctions(kernel);
  DenseSet<const Instruction*> awaited;
  for (const Loop* loop : facts.loops.getLoopsInPreorder()) {
    LoopJudge(kernel, sharing, *loop, facts).addAwaitedPolls(awaited);
  }
  for (Instruction& poll : make_filter_range(instructions(body), isPoll)) {
    if (!awaited.contains(&poll)) {
      tag(poll, kNotAwaited);
    }
  }
}

}  // namespace weft::compiler
