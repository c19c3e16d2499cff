#include "compiler/simplify/unroll_loops.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "compiler/analysis/induction.h"
#include "compiler/analysis/linear_address.h"
#include "compiler/analysis/loop_facts.h"
#include "compiler/analysis/waiting.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/simplifier.h"

namespace weft::compiler {

using namespace llvm;

namespace {

using Objects = SmallPtrSet<const Value*, 4>;

/// Whether code gets simpler once `value` is a constant. One that is only mixed into the data, as a key is, saves a
/// load.
bool steersCode(const Value* value, unsigned depth = 0) {
  return any_of(value->users(), [&](const User* user) {
    const auto* instruction = cast<Instruction>(user);
    const bool handsOn = isa<CastInst, ExtractElementInst>(user) ||
                         is_contained({Instruction::Add, Instruction::Sub}, instruction->getOpcode());
    return handsOn ? depth < tuning::kDeepestAddress / 2 && steersCode(user, depth + 1)
                   : !instruction->isBitwiseLogicOp() && !isa<PHINode, StoreInst>(user);
  });
}

bool isWorthResolving(const Instruction& access) {
  const Value* object = getUnderlyingObject(getLoadStorePointerOperand(&access));
  if (const auto* array = dyn_cast<AllocaInst>(object)) {
    return array->getAllocationSize(access.getDataLayout()).value_or(TypeSize::getZero()) <=
           tuning::kLargestArrayInRegisters;
  }
  const auto* table = dyn_cast<GlobalVariable>(object);
  return table && table->isConstant() && table->getValueType()->isArrayTy() &&
         table->getValueType()->getArrayElementType()->isIntegerTy() && steersCode(&access);
}

/// Whether `value` will be a constant in each copy of the loop's body, once the loops around it are unrolled too.
bool followsInductions(const Value* value, unsigned depth = 0) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (const auto* phi = dyn_cast<PHINode>(value)) {
    return any_of(phi->incoming_values(), [](const Value* incoming) { return isa<Constant>(incoming); });
  }
  if (!instruction || isa<AllocaInst>(value)) {
    return !isa<llvm::Argument>(value);
  }
  return depth < tuning::kDeepestExpression && isPure(*instruction) &&
         all_of(instruction->operands(), [&](const Value* operand) { return followsInductions(operand, depth + 1); });
}

bool resolvesAnIndex(const Instruction& instruction, const Loop& loop, const Objects& lasting) {
  if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
    return !loop.isLoopInvariant(instruction.getOperand(instruction.getNumOperands() - 1));
  }
  const Value* pointer = getLoadStorePointerOperand(&instruction);
  return pointer && !loop.isLoopInvariant(pointer) && !lasting.contains(getUnderlyingObject(pointer)) &&
         isWorthResolving(instruction) && followsInductions(pointer);
}

/// Whether the loops in `loop` will all have a constant length once it is unrolled.
bool settlesInnerLoops(const Loop& loop) {
  return all_of(drop_begin(loop.getLoopsInPreorder()), [](const Loop* inner) {
    return any_of(inner->blocks(), [&](const BasicBlock* block) {
      return inner->isLoopExiting(block) && followsInductions(block->getTerminator()->getOperand(0));
    });
  });
}

uint64_t sizeOf(const Loop& loop) {
  return sum_of(map_range(loop.blocks(), [](const BasicBlock* block) { return block->size(); }));
}

/// Without what only counts, which folds away in each copy.
uint64_t sizeOfCopy(const Loop& loop) {
  uint64_t size = 0;
  for (const BasicBlock* block : loop.blocks()) {
    size += count_if(*block, [](const Instruction& each) { return !followsInductions(&each); });
  }
  return size;
}

/// Shapes are not known yet, so this only asks whether a work-item's id has a say in when `loop` ends.
bool mayDiverge(const Loop& loop) {
  SmallVector<BasicBlock*> exits;
  loop.getExitingBlocks(exits);
  SetVector<const Value*> sources(from_range, map_range(exits, [](BasicBlock* each) { return each->getTerminator(); }));
  for (const Value* source : growing(sources)) {
    if (const auto* input = dyn_cast<llvm::Argument>(source); input && input->getArgNo() < indexOf(Input::Item)) {
      return true;
    }
    if (const auto* step = dyn_cast<Instruction>(source); step && sources.size() < tuning::kMostAddressOperations) {
      sources.insert_range(step->operand_values());
    }
  }
  return false;
}

/// Adds the large arrays that live through a loop which lanes leave at different times. As values they would be
/// spilled, and each be copied and blended as well.
void addCarriedArrays(const Function& function, const LoopInfo& loops, Objects& arrays) {
  DenseMap<const Value*, SmallSetVector<const BasicBlock*, 4>> accessedIn;
  for (const Instruction& access : make_filter_range(instructions(function), IsaPred<LoadInst, StoreInst>)) {
    const auto* array = dyn_cast<AllocaInst>(getUnderlyingObject(getLoadStorePointerOperand(&access)));
    if (array && array->getAllocationSize(function.getDataLayout()).value_or(TypeSize::getZero()) >
                     tuning::kLargestCarriedArray) {
      accessedIn[array].insert(access.getParent());
    }
  }
  for (const Loop* loop : accessedIn.empty() ? SmallVector<Loop*, 4>() : loops.getLoopsInPreorder()) {
    if (!mayDiverge(*loop)) {
      continue;
    }
    const auto isWithin = [&](const BasicBlock* block) { return loop->contains(block); };
    for (const auto& [array, blocks] : accessedIn) {
      if (any_of(blocks, isWithin) && !all_of(blocks, isWithin)) {
        arrays.insert(array);
      }
    }
  }
}

/// The arrays that stay in memory in any case, since a loop over them is too long to unroll.
Objects findLastingArrays(LoopFacts& facts) {
  Objects arrays;
  for (const Loop* loop : facts.loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() ||
        facts.evolution.getSmallConstantTripCount(loop) * sizeOf(*loop) <= tuning::kLoopOverArray) {
      continue;
    }
    for (const BasicBlock* block : loop->blocks()) {
      for (const Instruction& each : *block) {
        const Value* pointer = getLoadStorePointerOperand(&each);
        if (pointer && !loop->isLoopInvariant(pointer) && isa<AllocaInst>(getUnderlyingObject(pointer))) {
          arrays.insert(getUnderlyingObject(pointer));
        }
      }
    }
  }
  return arrays;
}

using Terms = decltype(LinearAddress::terms);

bool isTermOfInductions(const Terms::value_type& term) {
  return !term.first->getType()->isPointerTy() && followsInductions(term.first);
}

/// Whether `load` may, in one of so many iterations, read what `store` has written in another.
bool mayReread(const LinearAccess& load, const LinearAccess& store, uint64_t trips) {
  uint64_t step = 0;
  for (const auto& [value, factor] : make_filter_range(load.address.terms, isTermOfInductions)) {
    step = std::max<uint64_t>(step, AbsoluteValue(factor));
  }
  return step != 0 && (!load.isBeside(store) || AbsoluteValue(load.begin() - store.begin()) / step < trips);
}

/// Whether `loop` loads from a slice of memory that it also stores to, at other places that will be known. Such a slice
/// is a private array in all but name.
bool rereadsItsStores(const Loop& loop, uint64_t trips) {
  struct Slice {
    SmallVector<LinearAccess, 2> loads, stores;
  };
  std::map<Terms, Slice> slices;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& each : *block) {
      const std::optional<LinearAccess> access = LinearAccess::of(each);
      if (access && getLoadStoreAddressSpace(&each) != kPrivate) {
        Terms lasting = access->address.terms;
        std::erase_if(lasting, isTermOfInductions);
        Slice& slice = slices[lasting];
        (isa<LoadInst>(each) ? slice.loads : slice.stores).push_back(*access);
      }
    }
  }
  return any_of(make_second_range(slices), [&](const Slice& slice) {
    return any_of(slice.loads, [&](const LinearAccess& load) {
      const auto isInPlace = [&](const LinearAccess& store) { return load.isBeside(store) && load.overlaps(store); };
      return none_of(slice.stores, isInPlace) &&
             any_of(slice.stores, [&](const LinearAccess& store) { return mayReread(load, store, trips); });
    });
  });
}

/// The instructions of `loop` that could leave the loop around it too, once there is a copy for each iteration.
uint64_t countHoistable(const Loop& loop) {
  SmallPtrSet<const Value*, 16> fixed(
      from_range, make_filter_range(make_pointer_range(loop.getHeader()->phis()),
                                    [&](const PHINode* phi) { return Induction::of(*phi, loop).has_value(); }));
  const auto isFixed = [&](const Value* each) {
    return fixed.contains(each) || loop.getParentLoop()->isLoopInvariant(each);
  };
  uint64_t count = 0;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& each : *block) {
      if ((isPure(each) || isa<LoadInst>(each)) && all_of(each.operand_values(), isFixed)) {
        fixed.insert(&each);
        count += followsInductions(&each) ? 0 : 1;
      }
    }
  }
  return count;
}

bool gainsByUnrolling(const Kernel& kernel, const Loop& loop, uint64_t trips, const Objects& lasting) {
  // A triangular nest makes much code, and gains little unless all of it is unrolled.
  if (kernel.hasFullEffort() ? !settlesInnerLoops(loop) : !loop.isInnermost()) {
    return false;
  }
  bool resolves = false;
  bool loads = false;
  for (const BasicBlock* block : loop.blocks()) {
    loads = loads || any_of(*block, IsaPred<LoadInst>);
    resolves =
        resolves || any_of(*block, [&](const Instruction& each) { return resolvesAnIndex(each, loop, lasting); });
  }
  const bool isShort = kernel.hasFullEffort() && loop.isInnermost() && !hasCollective(loop);
  // So many sums of what is loaded are an array that another optimiser, or the author, has taken apart.
  const bool holdsArray = isShort && loads && range_size(loop.getHeader()->phis()) > tuning::kManySums;
  if (resolves || holdsArray || (kernel.hasFullEffort() && !hasCollective(loop) && rereadsItsStores(loop, trips))) {
    return true;
  }
  const uint64_t size = sizeOfCopy(loop);
  const bool sharesWork =
      loop.getParentLoop() && trips <= tuning::kWidestWindow && countHoistable(loop) >= tuning::kHoistableShare * size;
  return isShort && trips * size <= (sharesWork ? tuning::kLoopOverWindow : tuning::kShortLoop);
}

/// Adds `loop` to the schedule.
const FixedLoopSchedule& choose(Kernel& kernel, const Loop& loop, uint64_t trips, const Objects& lasting,
                                uint64_t room) {
  const unsigned number = kernel.schedule.fixedLoops.size() + 1;
  // Without its loop, nothing would show that a poll is waited on.
  const bool canUnroll = trips * sizeOf(loop) <= tuning::kLoopOverArray && (trips - 1) * sizeOf(loop) <= room &&
                         none_of(loop.blocks(), [](const BasicBlock* block) { return any_of(*block, mayBeAwaited); });
  const std::optional<bool> given = lookUp(kernel.given().fixedLoops, number, &FixedLoopSchedule::unrolls);
  return kernel.schedule.fixedLoops[number] = {
             .unrolls = canUnroll && (given ? *given : gainsByUnrolling(kernel, loop, trips, lasting))};
}

/// Takes what it adds from `room`. Returns whether it unrolled any.
bool unrollOnce(Kernel& kernel, Function& function, uint64_t& room) {
  LoopFacts facts(function);
  const TargetTransformInfo costs(kernel.module.getDataLayout());
  Objects lasting = findLastingArrays(facts);
  if (kernel.isVectorized()) {
    addCarriedArrays(function, facts.loops, lasting);
  }
  bool hasUnrolled = false;
  // Inner loops come first, so a loop is never erased before its turn.
  for (Loop* loop : innermostFirst(facts.loops)) {
    const unsigned trips = facts.evolution.getSmallConstantTripCount(loop);
    if (trips == 0 || !*choose(kernel, *loop, trips, lasting, room).unrolls) {
      continue;
    }
    room -= (trips - 1) * sizeOf(*loop);
    simplifyLoop(loop, &facts.dominators, &facts.loops, &facts.evolution, &facts.assumptions, nullptr, false);
    formLCSSARecursively(*loop->getOutermostLoop(), facts.dominators, &facts.loops, &facts.evolution);
    UnrollLoopOptions options{};
    options.Count = trips;
    hasUnrolled |= UnrollLoop(loop, options, &facts.loops, &facts.evolution, &facts.dominators, &facts.assumptions,
                              &costs, nullptr, true) != LoopUnrollResult::Unmodified;
  }
  return hasUnrolled;
}

}  // namespace

void unrollLoops(Kernel& kernel) {
  // A kernel that is large as it is may still double.
  uint64_t room = std::max(tuning::kSizeBudget, kernel.size());
  for (Function* function : kernel.functions()) {
    for (unsigned round = 0; round < tuning::kUnrollingRounds && unrollOnce(kernel, *function, room); ++round) {
      kernel.simplifier.canonicalise(*function);
    }
  }
}

}  // namespace weft::compiler
