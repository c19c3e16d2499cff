#include "compiler/analysis/shapes.h"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/analysis/guesses.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/subroutines.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// Whether `instruction` does what a bundle that starts over would do twice. Its own private arrays do not count.
bool commits(const Instruction& instruction) {
  const auto* store = dyn_cast<StoreInst>(&instruction);
  if (store && getUnderlyingObject(store->getPointerOperand(), 0) == inputOf(*store->getFunction(), Input::SlotArena)) {
    return false;
  }
  return instruction.mayWriteToMemory() && primitiveOf(&instruction) != Primitive::Converge &&
         primitiveOf(&instruction) != Primitive::LanesAgree;
}

}  // namespace

Extent Extent::withRows(const Kernel& kernel) {
  Extent extent = oneVector(kernel);
  extent.hasRows = kernel.largestTileSize(kernel.axes().rows) > 1 && usesIdAlong(*kernel.body, kernel.axes().rows);
  return extent;
}

Shapes::Shapes(const Flow& flow, const Extent& extent) : flow_(flow), extent_(extent), divergence_(flow) {
  seed(*flow.root().block->getParent());
  // Shapes start uniform and only ever weaken, so this ends.
  while (sweep()) {
  }
}

void Shapes::seed(const Function& function) {
  auto shapeOf = [&](Input input, unsigned axis = 0) -> Shape& { return shapes_[inputOf(function, input, axis)]; };
  if (isSubroutine(function)) {
    for (const llvm::Argument& argument : function.args()) {
      const std::optional<int64_t> stride = numberIn(argument, kStride);
      shapes_[&argument] = {.lanes = stride ? Stride::exact(*stride) : Stride::varying()};
    }
    return;
  }
  if (extent_.span == 0) {
    steadyLoads_.emplace(function);
    for (unsigned index = 0; index <= indexOf(Input::Slot); ++index) {
      shapes_[function.getArg(index)] = varying();
    }
    return;
  }
  for (const Input id : {Input::Position, Input::GlobalId}) {
    shapeOf(id, extent_.axes.lanes).lanes = Stride::exact(1);
    shapeOf(id, extent_.axes.rows).rows = Stride::exact(extent_.hasRows ? 1 : 0);
  }
  shapeOf(Input::Item) = {Stride::exact(1), varying().rows};
  shapeOf(Input::Slot) = {Stride::exact(1), Stride::exact(extent_.hasRows ? extent_.span : 0)};
  for (unsigned axis = 0; axis < 3; ++axis) {
    farRanging_.insert(inputOf(function, Input::GlobalId, axis));
    farRanging_.insert(inputOf(function, Input::GroupId, axis));
  }
}

bool Shapes::sweep() {
  bool hasChanged = false;
  // Both sides of a divergent branch run, so what one commits counts for all that follows in flow order.
  bool hasSomeCommitted = false;
  for (const BasicBlock* block : flow_.blocks()) {
    bool isCommitted = hasSomeCommitted || any_of(predecessors(block), [&](const BasicBlock* predecessor) {
                         return committed_.contains(predecessor);
                       });
    for (const Instruction& instruction : *block) {
      if (!instruction.getType()->isVoidTy()) {
        hasChanged |= update(instruction, !isCommitted);
      }
      isCommitted = isCommitted || (extent_.guessing != Guessing::Nothing && commits(instruction));
    }
    if (isCommitted) {
      hasChanged |= committed_.insert(block).second;
      hasSomeCommitted = hasSomeCommitted || divergence_.isPartial(block);
    }
    const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch && branch->isConditional() && !of(branch->getCondition()).isUniform()) {
      hasChanged |= divergence_.addBranch(block);
      hasChanged |= !of(branch->getCondition()).rows.isUniform() && !std::exchange(rowsDiverge_, true);
    }
  }
  return hasChanged;
}

bool Shapes::update(const Instruction& instruction, bool canStartOver) {
  const auto* phi = dyn_cast<PHINode>(&instruction);
  const Shape proved = phi ? ofPhi(*phi) : ofOperation(instruction);
  const bool mayGuess = extent_.guessing != Guessing::Nothing && canStartOver && !phi &&
                        (guesses_.size() < tuning::kMostGuesses || isGuess(&instruction));
  Shape shape = mayGuess ? guessShape(instruction, proved, *this) : proved;

  const auto [known, isNew] = shapes_.try_emplace(&instruction, shape);
  const Shape before = known->second;
  shape = {either(before.lanes, shape.lanes), either(before.rows, shape.rows)};
  known->second = shape;

  if ((shape.lanes.isExact() && !proved.lanes.isExact()) || (shape.rows.isExact() && !proved.rows.isExact())) {
    guesses_.insert(&instruction);
  } else {
    guesses_.erase(&instruction);
  }
  const bool wrapsOften = shape.lanes.amount != 0 &&
                          periodOf(instruction, 1).value_or(tuning::kFarPeriod) < tuning::kFarPeriod &&
                          !instruction.isShift();
  if (!wrapsOften && !instruction.mayReadFromMemory() &&
      any_of(instruction.operands(), [&](const Value* operand) { return rangesFar(operand); })) {
    farRanging_.insert(&instruction);
  }
  return isNew || shape != before;
}

Shape Shapes::ofPhi(const PHINode& phi) const {
  std::optional<Shape> shape;
  for (const Value* incoming : phi.incoming_values()) {
    if (isa<UndefValue>(incoming) || (isa<Instruction>(incoming) && !shapes_.contains(incoming))) {
      continue;
    }
    const Shape next = of(incoming);
    shape = shape ? Shape{either(shape->lanes, next.lanes), either(shape->rows, next.rows)} : next;
  }
  Shape together = shape.value_or(Shape());
  // An index that some branch replaces is mostly put right at a border.
  if (!together.lanes.amount && !flow_.loops().isLoopHeader(phi.getParent())) {
    for (const Value* incoming : phi.incoming_values()) {
      together.lanes = of(incoming).lanes.amount > 0 ? of(incoming).lanes.likely() : together.lanes;
    }
  }
  if (!divergence_.isJoin(phi.getParent())) {
    return together;
  }
  return {together.lanes.likely(), rowsDiverge_ ? varying().rows : together.rows};
}

Shape Shapes::ofOperation(const Instruction& instruction) const {
  // One load serves a bundle even if the memory is changing, but not a whole tile.
  const auto* load = dyn_cast<LoadInst>(&instruction);
  const bool isOneLoad =
      load && (!steadyLoads_ || (of(load->getPointerOperand()).isUniform() && steadyLoads_->contains(*load)));
  if (isa<AllocaInst>(instruction) || (instruction.mayReadOrWriteMemory() && !isOneLoad)) {
    return varying();
  }
  return {strideOfResult(instruction, [&](const Value* operand) { return of(operand).lanes; }),
          strideOfResult(instruction, [&](const Value* operand) { return of(operand).rows; })};
}

Shape Shapes::varying() const { return {Stride::varying(), extent_.hasRows ? Stride::varying() : Stride::uniform()}; }

}  // namespace weft::compiler
