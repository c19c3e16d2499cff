#include "compiler/vectorize/vectorize.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/analysis/accesses.h"
#include "compiler/analysis/guesses.h"
#include "compiler/cost/prices.h"
#include "compiler/cost/tuning.h"
#include "compiler/vectorize/phi_variables.h"
#include "compiler/vectorize/test_guess.h"
#include "compiler/vectorize/widen.h"

namespace weft::compiler {

using namespace llvm;

namespace {

using Node = Flow::Node;

/// Who has taken the edges into a block, or the back edge of a loop.
struct Arrival {
  /// Variables for their mask, if they may be only some of those who entered the node above.
  SmallVector<Value*> lanes;
  /// Otherwise a variable for whether they have, or null if they must.
  Value* isReached = nullptr;
  /// Whether any edge so far emitted leads here.
  bool hasEdge = false;
};

class FlowEmitter {
 public:
  FlowEmitter(BundleBuilder& builder, BasicBlock* startOver, Value* result)
      : builder_(builder),
        ir_(builder.ir),
        shapes_(builder.shapes),
        flow_(shapes_.flow()),
        divergence_(shapes_.divergence()),
        startOver_(startOver),
        result_(result),
        phis_(builder),
        maskParts_(builder.parts(shapes_.rowsDiverge() ? builder.bundle.rows : 1)),
        copyBudget_(builder.bundle.unmaskedBudget) {}

  void emit(const Node& node, const Mask& mask) {
    for (const Node* child : node.children) {
      expect(*child, node);
    }
    SmallVector<const Node*> children(node.children.begin(), node.children.end());
    if (!node.loop) {
      emitBlock(node.block, mask, children);
    } else if (divergence_.isDivergent(node.loop)) {
      emitDivergentLoop(node, mask);
    } else {
      emitUniformLoop(node, mask);
    }
    for (const Node* child : children) {
      emitIfReached(*child, mask);
    }
  }

 private:
  // --- Arrivals

  SmallVector<Value*> newMaskVariables() {
    return map_to_vector(maskParts_, [&](Part) -> Value* {
      Value* variable = newVariable(ir_, laneType(), "arrived");
      ir_.CreateStore(Constant::getNullValue(laneType()), variable);
      return variable;
    });
  }

  Mask readMask(ArrayRef<Value*> variables) {
    return {map_to_vector(variables, [&](Value* each) -> Value* { return ir_.CreateLoad(laneType(), each); }),
            builder_.bundle.columns};
  }

  Type* laneType() const { return builder_.wideType(ir_.getInt1Ty()); }

  Value* lanesOf(const Mask& mask, Part part) const {
    return mask.isFull() ? Constant::getAllOnesValue(laneType()) : mask.of(part);
  }

  void expect(const Node& child, const Node& parent) {
    Arrival arrival;
    if (divergence_.isApart(child.block, parent.block)) {
      arrival.lanes = newMaskVariables();
    } else if (!child.isCertain) {
      arrival.isReached = newVariable(ir_, ir_.getInt1Ty(), "reached");
      ir_.CreateStore(ir_.getFalse(), arrival.isReached);
    }
    // Zeros for the exit that a loop has not taken would be made anew in each iteration.
    phis_.clear(child.block, /*willBeAssigned=*/arrival.isReached && child.block->getSinglePredecessor());
    arrivals_[child.block] = std::move(arrival);
  }

  void arrive(Arrival& arrival, const Mask& mask) {
    auto accumulate = [&](Value* variable, Value* more) {
      ir_.CreateStore(ir_.CreateOr(ir_.CreateLoad(more->getType(), variable), more), variable);
    };
    for (const auto& [part, variable] : zip(maskParts_, arrival.lanes)) {
      accumulate(variable, lanesOf(mask, part));
    }
    if (arrival.isReached) {
      accumulate(arrival.isReached, mask.any(ir_));
    }
    arrival.hasEdge = true;
  }

  void emitIfReached(const Node& node, const Mask& outer) {
    const Arrival arrival = arrivals_.at(node.block);
    if (arrival.lanes.empty()) {
      Value* isReached =
          arrival.isReached ? ir_.CreateLoad(ir_.getInt1Ty(), arrival.isReached) : cast<Value>(ir_.getTrue());
      emitIf(ir_, isReached, [&] { emit(node, arrival.isReached ? outer.withSome() : outer); });
      return;
    }
    const Mask mask = readMask(arrival.lanes);
    auto emitMasked = [&] {
      if (isWorthSkipping(node)) {
        BasicBlock* test = ir_.GetInsertBlock();
        emitIf(ir_, mask.any(ir_), [&] { emit(node, mask.withSome()); });
        if (isUnlikely(node.block)) {
          test->getTerminator()->setMetadata(LLVMContext::MD_prof,
                                             MDBuilder(ir_.getContext()).createUnlikelyBranchWeights());
        }
      } else {
        emit(node, mask);
      }
    };
    if (outer.isFull() && takeCopyFromBudget(node)) {
      emitIf(ir_, mask.all(ir_), [&] { emit(node, Mask()); }, emitMasked);
    } else {
      emitMasked();
    }
  }

  bool isWorthSkipping(const Node& node) const {
    double operations = 0;
    for (const BasicBlock* block : flow_.blocksBelow(node)) {
      if (flow_.loops().isLoopHeader(block) || isUnlikely(block)) {
        return true;  // With no lane active, its bounds mean nothing.
      }
      for (const Instruction& instruction : *block) {
        operations += costOf(instruction, shapes_, builder_.bundle.lanes, builder_.kernel.target).operations;
        operations += isa<StoreInst>(instruction) ? tuning::kIdleStore : 0;
      }
    }
    const Bundle& bundle = builder_.bundle;
    return bundle.skipFrom != 0 && operations * bundle.columns * bundle.rows >= bundle.skipFrom;
  }

  /// Whether `node` gets a copy for when all lanes are active. Only accesses to memory gain by one.
  bool takeCopyFromBudget(const Node& node) {
    int64_t size = 0;
    bool gains = false;
    for (const BasicBlock* block :
         flow_.blocksBelow(node.loop && divergence_.isDivergent(node.loop) ? *node.body : node)) {
      size += block->size() * builder_.bundle.columns * builder_.bundle.rows;
      gains = gains || any_of(*block, [&](const Instruction& each) {
                return isa<LoadInst, StoreInst>(each) && patternOf(each, shapes_) != Pattern::Uniform;
              });
    }
    if (!gains || size > copyBudget_) {
      return false;
    }
    copyBudget_ -= size;
    return true;
  }

  // --- Loops

  struct OpenLoop {
    BasicBlock* top = nullptr;  ///< Of a uniform loop, whose edges are real jumps; as is `end`.
    BasicBlock* end = nullptr;
    Arrival again;  ///< Of a divergent loop.
  };

  void continueIn(BasicBlock* block) {
    ir_.CreateBr(block);
    ir_.SetInsertPoint(block);
  }

  void emitUniformLoop(const Node& node, const Mask& mask) {
    const OpenLoop loop =
        loops_[node.loop] = {.top = newBlock(ir_, node.block->getName()), .end = newBlock(ir_, "left")};
    if (Value* hasSome = mask.any(ir_); hasSome != ir_.getTrue()) {
      ir_.CreateCondBr(hasSome, loop.top, loop.end);
      ir_.SetInsertPoint(loop.top);
    } else {
      continueIn(loop.top);
    }
    emit(*node.body, mask.withSome());
    ir_.CreateUnreachable();
    ir_.SetInsertPoint(loop.end);
  }

  /// Returns the lanes that go round again.
  Mask emitIteration(const Node& node, const Mask& mask) {
    loops_[node.loop] = {.again = {.lanes = newMaskVariables()}};
    emit(*node.body, mask);
    return readMask(loops_.at(node.loop).again.lanes);
  }

  void emitDivergentLoop(const Node& node, Mask mask) {
    if (mask.isFull() && takeCopyFromBudget(node)) {
      BasicBlock* top = newBlock(ir_, "together");
      BasicBlock* diverged = newBlock(ir_, "diverged");
      continueIn(top);
      mask = emitIteration(node, mask);
      ir_.CreateCondBr(mask.all(ir_), top, diverged);
      ir_.SetInsertPoint(diverged);
    }
    Arrival active{.lanes = newMaskVariables()};
    arrive(active, mask);
    emitIf(ir_, mask.any(ir_), [&] {
      BasicBlock* top = newBlock(ir_, node.block->getName());
      BasicBlock* end = newBlock(ir_, "left");
      continueIn(top);
      const Mask again = emitIteration(node, readMask(active.lanes).withSome());
      for (const auto& [part, variable] : zip(maskParts_, active.lanes)) {
        ir_.CreateStore(again.of(part), variable);
      }
      ir_.CreateCondBr(again.any(ir_), top, end);
      ir_.SetInsertPoint(end);
    });
  }

  // --- Blocks and edges

  /// Takes out of `children` those that it emits along the way.
  void emitBlock(BasicBlock* block, const Mask& mask, SmallVector<const Node*>& children) {
    phis_.read(block);
    for (Instruction& instruction : make_range(block->getFirstNonPHIIt(), block->getTerminator()->getIterator())) {
      if (shapes_.isGuess(&instruction)) {
        startOverUnless(defineAndTestGuess(builder_, instruction, mask));
      } else {
        widenInstruction(builder_, instruction, mask);
      }
    }
    const auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch) {
      if (result_) {
        ir_.CreateStore(builder_.vector(block->getTerminator()->getOperand(0), {}), result_);
      }
      return;
    }
    if (branch->isUnconditional()) {
      takeEdge(block, branch->getSuccessor(0), mask, mask);
    } else if (divergence_.branches(block)) {
      takeEdge(block, branch->getSuccessor(0), mask, narrow(mask, branch->getCondition(), true));
      takeEdge(block, branch->getSuccessor(1), mask, narrow(mask, branch->getCondition(), false));
    } else {
      emitIf(
          ir_, builder_.lead(branch->getCondition(), 0),
          [&] { emitSide(block, branch->getSuccessor(0), mask, children); },
          [&] { emitSide(block, branch->getSuccessor(1), mask, children); });
    }
  }

  void emitSide(const BasicBlock* from, const BasicBlock* to, const Mask& mask, SmallVector<const Node*>& children) {
    takeEdge(from, to, mask, mask);
    const auto* child = find_if(children, [&](const Node* each) { return each->block == to; });
    if (child != children.end() && ((*child)->loop || to->getSinglePredecessor())) {
      emit(**child, mask);
      children.erase(child);
    }
  }

  void startOverUnless(Value* holds) {
    BasicBlock* rest = newBlock(ir_, "holds");
    ir_.CreateCondBr(holds, rest, startOver_, MDBuilder(ir_.getContext()).createLikelyBranchWeights());
    ir_.SetInsertPoint(rest);
  }

  Mask narrow(const Mask& mask, Value* condition, bool outcome) {
    return {map_to_vector(maskParts_,
                          [&](Part part) {
                            Value* lanes = builder_.vector(condition, part);
                            lanes = outcome ? lanes : ir_.CreateNot(lanes);
                            return mask.isFull() ? lanes : ir_.CreateAnd(mask.of(part), lanes);
                          }),
            builder_.bundle.columns};
  }

  /// Of the lanes `present` in `from`, those of `mask` go to `to`.
  void takeEdge(const BasicBlock* from, const BasicBlock* to, const Mask& present, const Mask& mask) {
    if (flow_.isBackEdge(from, to)) {
      // Lanes that have left took their values with them, so none needs keeping.
      phis_.assign(from, to, mask, true);
      OpenLoop& loop = loops_.at(flow_.loopOf(to));
      if (loop.top) {
        jumpTo(loop.top);
      } else {
        arrive(loop.again, mask);
      }
      return;
    }
    Arrival& arrival = arrivals_.at(to);
    const Loop* left = flow_.loopOf(from) && !flow_.loopOf(from)->contains(to) ? flow_.loopOf(from) : nullptr;
    // A lane that goes elsewhere may be given a value too: if it comes to the join later, it brings another.
    phis_.assign(from, to, divergence_.isJoin(to) ? present : mask, !arrival.hasEdge && !left);
    arrive(arrival, mask);
    BasicBlock* end = nullptr;
    for (; left && !left->contains(to) && loops_.at(left).end; left = left->getParentLoop()) {
      end = loops_.at(left).end;
    }
    if (end) {
      jumpTo(end);
    }
  }

  void jumpTo(BasicBlock* block) {
    ir_.CreateBr(block);
    ir_.SetInsertPoint(newBlock(ir_, "unreached"));
  }

  BundleBuilder& builder_;
  Builder& ir_;
  const Shapes& shapes_;
  const Flow& flow_;
  const Divergence& divergence_;
  BasicBlock* startOver_;
  Value* result_;
  PhiVariables phis_;
  const SmallVector<Part> maskParts_;
  int64_t copyBudget_;
  DenseMap<const BasicBlock*, Arrival> arrivals_;
  DenseMap<const Loop*, OpenLoop> loops_;
};

}  // namespace

void vectorize(BundleBuilder& builder, const Mask& mask, BasicBlock* startOver, Value* result) {
  FlowEmitter(builder, startOver, result).emit(builder.shapes.flow().root(), mask);
}

}  // namespace weft::compiler
