#include "compiler/schedule/keep_reads.h"

#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/induction.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Tells the values of an inner loop that are the same, iteration for iteration, whenever the outer one runs it.
class Repeats {
 public:
  Repeats(const Loop& inner, const Flow& flow) : inner_(inner), outer_(*inner.getParentLoop()), flow_(flow) {
    for (const BasicBlock* block : outer_.blocks()) {
      append_range(writers_, make_pointer_range(make_filter_range(
                                 *block, [](const Instruction& each) { return each.mayWriteToMemory(); })));
    }
  }

  bool contains(const Value* value, unsigned depth = 0) const {
    if (outer_.isLoopInvariant(value)) {
      return true;
    }
    const auto repeats = [&](const Value* each) {
      return depth < tuning::kDeepestExpression && contains(each, depth + 1);
    };
    if (const auto* phi = dyn_cast<PHINode>(value)) {
      const std::optional<Induction> induction =
          phi->getParent() == inner_.getHeader() ? Induction::of(*phi, inner_) : std::nullopt;
      return induction && repeats(phi->getIncomingValueForBlock(inner_.getLoopPreheader())) &&
             all_of(induction->stepOperands(), repeats);
    }
    const auto* instruction = cast<Instruction>(value);
    return (isPure(*instruction) || isUnchanging(*instruction)) && all_of(instruction->operand_values(), repeats);
  }

  bool isInEveryIteration(const Instruction& load) const {
    return flow_.facts().dominators.dominates(load.getParent(), inner_.getLoopLatch());
  }

 private:
  bool isUnchanging(const Instruction& instruction) const {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    return load && load->isSimple() &&
           none_of(writers_, [&](const Instruction* writer) { return mayConflict(*load, *writer); });
  }

  const Loop& inner_;
  const Loop& outer_;
  const Flow& flow_;
  SmallVector<const Instruction*> writers_;
};

SmallVector<LoadInst*> findRepeatedGathers(const Loop& loop, const Shapes& shapes) {
  if (!loop.isInnermost() || !loop.getParentLoop() || hasCollective(*loop.getParentLoop())) {
    return {};
  }
  const Repeats repeats(loop, shapes.flow());
  SmallVector<LoadInst*> loads;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& load : make_filter_range(*block, IsaPred<LoadInst>)) {
      const bool isNumber = load.getType()->isFloatingPointTy() || load.getType()->isIntegerTy();
      if (isNumber && loads.size() < tuning::kMostKeptLoads && addressSpaceOf(load.getOperand(0)) != kPrivate &&
          is_contained({Pattern::Strided, Pattern::Scattered}, patternOf(load, shapes)) &&
          repeats.isInEveryIteration(load) && repeats.contains(&load)) {
        loads.push_back(cast<LoadInst>(&load));
      }
    }
  }
  return loads;
}

struct Nest {
  BasicBlock* beforeBoth;
  PHINode* iteration;
  std::optional<unsigned> mostTrips;
};

PHINode* countIterations(const Loop& loop) {
  Builder builder(loop.getHeader(), loop.getHeader()->begin());
  PHINode* iteration = builder.CreatePHI(builder.getInt64Ty(), 2, "iteration");
  builder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
  iteration->addIncoming(builder.getInt64(0), loop.getLoopPreheader());
  iteration->addIncoming(builder.CreateAdd(iteration, builder.getInt64(1)), loop.getLoopLatch());
  return iteration;
}

/// Returns the variable that counts the values kept. Iterations come in order, so those are always the first.
AllocaInst* keep(LoadInst* load, const Nest& nest) {
  Builder builder(nest.beforeBoth->getTerminator());
  Type* type = load->getType();
  // Every CPU that can mask an access can mask one of words.
  Type* stored = type->isIntegerTy() && type->getIntegerBitWidth() < 32 ? builder.getInt32Ty() : type;
  const uint64_t room =
      std::min<uint64_t>(nest.mostTrips.value_or(UINT_MAX), tuning::kMostKeptBytes * 8 / stored->getScalarSizeInBits());
  // The last element takes what there is no room for.
  AllocaInst* copy = newVariable(builder, ArrayType::get(stored, room + 1), "copy");
  AllocaInst* count = newVariable(builder, builder.getInt32Ty(), "kept");
  builder.CreateStore(builder.getInt32(0), count);

  builder.SetInsertPoint(load);
  Value* index = builder.CreateBinaryIntrinsic(Intrinsic::umin, nest.iteration, builder.getInt64(room));
  Value* place = builder.CreateGEP(stored, copy, index);
  index = builder.CreateTrunc(index, builder.getInt32Ty());
  Instruction* miss = SplitBlockAndInsertIfElse(
      builder.CreateICmpULT(index, builder.CreateLoad(index->getType(), count)), load->getIterator(), false);
  builder.SetInsertPoint(miss);
  builder.CreateStore(builder.CreateZExtOrBitCast(builder.Insert(load->clone()), stored), place);
  builder.CreateStore(builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateAdd(index, builder.getInt32(1)),
                                                    builder.getInt32(room)),
                      count);
  builder.SetInsertPoint(load);
  replaceAndErase(load, builder.CreateTruncOrBitCast(builder.CreateLoad(stored, place), type));
  return count;
}

}  // namespace

Changed chooseKeptReads(Kernel& kernel, Analyses& analyses) {
  const Flow& flow = analyses.flow(*kernel.body);
  for (const Loop* loop : flow.loops().getLoopsInPreorder()) {
    const Shapes& shapes = analyses.shapes(*kernel.body, Extent::oneVector(kernel));
    if (const auto loads = findRepeatedGathers(*loop, shapes); !loads.empty()) {
      // Rows that all lanes walk together are transposed a piece at a time, for little more than a copy costs.
      const bool gathers = shapes.divergence().isDivergent(loop) ||
                           any_of(loads, [&](const LoadInst* each) { return !followsIds(*each, shapes); });
      const bool repeatsOften =
          flow.mostTrips(loop->getParentLoop()).value_or(UINT_MAX) >= tuning::kFewestFlattenedRounds;
      kernel.decide(*loop, &LoopSchedule::keepsReads, gathers && repeatsOften);
    }
  }
  return Changed::Nothing;
}

Changed keepReads(Kernel& kernel, Analyses& analyses) {
  const Flow& flow = analyses.flow(*kernel.body);
  SmallVector<std::pair<const Loop*, SmallVector<LoadInst*>>, 1> chosen;
  for (const Loop* loop : flow.loops().getLoopsInPreorder()) {
    if (kernel.decided(*loop, &LoopSchedule::keepsReads) == true) {
      chosen.emplace_back(loop, findRepeatedGathers(*loop, analyses.shapes(*kernel.body, Extent::oneVector(kernel))));
    }
  }
  if (chosen.empty()) {
    return Changed::Nothing;
  }
  // The loops are no guide once blocks are split.
  const auto nests = map_to_vector(make_first_range(chosen), [&](const Loop* loop) {
    return Nest{loop->getParentLoop()->getLoopPreheader(), countIterations(*loop), flow.mostTrips(loop)};
  });
  SmallVector<AllocaInst*> counts;
  for (const auto& [nest, loads] : zip_equal(nests, make_second_range(chosen))) {
    append_range(counts, map_range(loads, [&](LoadInst* load) { return keep(load, nest); }));
  }
  DominatorTree dominators(*kernel.body);
  PromoteMemToReg(counts, dominators);
  return Changed::ControlFlow;
}

}  // namespace weft::compiler
