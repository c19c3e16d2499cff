#include "compiler/regions/split_at_barriers.h"

#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "compiler/analysis/accesses.h"
#include "compiler/ir/normalise_flow.h"
#include "compiler/ir/pin_loop_exits.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/simplifier.h"
#include "compiler/regions/live_values.h"
#include "compiler/regions/order_regions.h"
#include "compiler/regions/place_private_memory.h"

namespace weft::compiler {

using namespace llvm;

namespace {

using Means = LiveValues::Means;

/// Makes each run of barriers end a block, and returns the blocks that follow.
DenseSet<BasicBlock*> isolateBarriers(Function& body) {
  DenseSet<BasicBlock*> resumptions;
  for (CallInst* call : collect<CallInst>(body)) {
    if (isCollective(*call) && !isCollective(*call->getNextNode())) {
      resumptions.insert(call->getParent()->splitBasicBlock(call->getNextNode(), "resume"));
    }
  }
  return resumptions;
}

/// What the regions of one kernel share.
struct Plan {
  Kernel& kernel;
  const Shapes& shapes;
  const LiveValues& live;
  SmallVector<BasicBlock*> starts;
  std::map<BasicBlock*, unsigned> regionAt;
  /// The array of the region that each work-item waits for, if they may diverge.
  std::optional<uint64_t> waitingArray;

  SmallVector<Instruction*> uniformsOf(unsigned region) const {
    return filter_to_vector(live.at(starts[region]),
                            [&](Instruction* each) { return live.meansOf(each) == Means::Uniform; });
  }
};

class RegionBuilder {
 public:
  RegionBuilder(const Plan& plan, unsigned index)
      : plan_(plan), index_(index), builder_(plan.kernel.module.getContext()) {}

  Region build() {
    findBlocks();
    declare();
    BasicBlock* entry = BasicBlock::Create(builder_.getContext(), "entry", region_.function);
    builder_.SetInsertPoint(entry);
    skipThoseWaitingElsewhere();
    BasicBlock* prologue = builder_.GetInsertBlock();
    for (Instruction* value : plan_.live.at(start())) {
      restore(value);
    }
    cloneBlocks();
    builder_.SetInsertPoint(prologue);
    builder_.CreateBr(cast<BasicBlock>(clones_[start()]));
    connectValues(prologue);
    // Most of what is live only passes through.
    for (Instruction& value : make_early_inc_range(reverse(*prologue))) {
      if (isInstructionTriviallyDead(&value)) {
        value.eraseFromParent();
      }
    }
    for (Instruction& barrier :
         make_early_inc_range(make_filter_range(instructions(*region_.function), isCollective))) {
      barrier.eraseFromParent();
    }
    pinLoopExits(*region_.function);
    plan_.kernel.simplifier.promoteVariables(*region_.function);
    dropNeedlessSaves();
    normaliseFlow(plan_.kernel, *region_.function);
    return std::move(region_);
  }

 private:
  BasicBlock* start() const { return plan_.starts[index_]; }
  Value* input(Input which) const { return inputOf(*region_.function, which); }

  void findBlocks() {
    blocks_.insert(start());
    for (BasicBlock* block : growing(blocks_)) {
      for (BasicBlock* successor : successors(block)) {
        if (const auto region = plan_.regionAt.find(successor); region != plan_.regionAt.end()) {
          region_.successors.push_back(region->second);
        } else {
          blocks_.insert(successor);
        }
      }
    }
    sort(region_.successors);
  }

  void declare() {
    const Function& body = *plan_.kernel.body;
    region_.uniforms = plan_.uniformsOf(index_);
    SmallVector<Type*> parameters(body.getFunctionType()->params());
    append_range(parameters, map_range(region_.uniforms, [](const Value* each) { return each->getType(); }));
    for (const unsigned successor : region_.successors) {
      firstOutput_[successor] = parameters.size();
      parameters.append(1 + plan_.uniformsOf(successor).size(), builder_.getPtrTy());
    }
    region_.function = plan_.kernel.newFunction("weft.region" + Twine(index_), parameters);
    region_.function->setAttributes(body.getAttributes());

    for (const auto& [original, argument] : zip_first(body.args(), region_.function->args())) {
      argument.setName(original.getName());
      clones_[&original] = &argument;
    }
    for (const auto& [number, uniform] : enumerate(region_.uniforms)) {
      llvm::Argument* argument = region_.function->getArg(body.arg_size() + number);
      restored_[uniform] = argument;
      if (uniform->getType()->isPointerTy()) {
        tag(*argument, kBounded, addressBitsOf(uniform));
      }
    }
  }

  Value* element(uint64_t array, Type* type) {
    Value* first = arrayStart(builder_, input(Input::ContextArena), input(Input::ItemCount), array);
    return builder_.CreateGEP(type, first, input(Input::Item));
  }

  void skipThoseWaitingElsewhere() {
    if (!plan_.waitingArray || !plan_.shapes.divergence().isPartial(start())) {
      return;
    }
    Value* awaited = builder_.CreateLoad(builder_.getInt32Ty(), element(*plan_.waitingArray, builder_.getInt32Ty()));
    auto* isHere = cast<Instruction>(builder_.CreateICmpEQ(awaited, builder_.getInt32(index_)));
    tag(*isHere, kMostlyUniform);
    BasicBlock* here = newBlock(builder_, "here");
    BasicBlock* elsewhere = newBlock(builder_, "elsewhere");
    builder_.CreateCondBr(isHere, here, elsewhere);
    Builder(elsewhere).CreateRetVoid();
    builder_.SetInsertPoint(here);
  }

  /// Notes the region that this work-item waits for. None waits for the first, which so stands for having returned.
  void noteWaitingFor(unsigned region) {
    if (plan_.waitingArray) {
      builder_.CreateStore(builder_.getInt32(region), element(*plan_.waitingArray, builder_.getInt32Ty()));
    }
  }

  /// The value that `original` had at the barrier where this region starts.
  Value* restore(Value* original) {
    auto* value = dyn_cast<Instruction>(original);
    if (!value) {
      return isa<llvm::Argument>(original) ? &*clones_[original] : original;
    }
    if (Value* known = restored_.lookup(value)) {
      return known;
    }
    if (plan_.live.meansOf(value) == Means::Array) {
      Type* type = storedType(value->getType());
      const uint64_t array = plan_.live.arrayOf(value);
      Instruction* stored = builder_.CreateLoad(type, element(array, type));
      tag(*stored, kContextArray, array);
      return restored_[value] = type == value->getType() ? stored : builder_.CreateIsNeg(stored);
    }
    Instruction* again = value->clone();
    for (Use& operand : again->operands()) {
      operand.set(restore(operand));
    }
    return restored_[value] = builder_.Insert(again, value->getName());
  }

  /// Emits the saves in terms of the body's values, like all that is cloned.
  void leaveFor(unsigned successor) {
    for (Instruction* value : plan_.live.at(plan_.starts[successor])) {
      if (plan_.live.meansOf(value) == Means::Array && blocks_.contains(value->getParent())) {
        Type* type = storedType(value->getType());
        Value* stored = type == value->getType() ? value : builder_.CreateSExt(value, type);
        const uint64_t array = plan_.live.arrayOf(value);
        tag(*builder_.CreateStore(stored, element(array, type)), kContextArray, array);
      }
    }
    noteWaitingFor(successor);
    unsigned output = firstOutput_.at(successor);
    builder_.CreateStore(builder_.getInt8(1), region_.function->getArg(output));
    for (Instruction* uniform : plan_.uniformsOf(successor)) {
      builder_.CreateStore(uniform, region_.function->getArg(++output));
    }
    builder_.CreateRetVoid();
  }

  void cloneBlocks() {
    for (BasicBlock* block : blocks_) {
      BasicBlock* clone = CloneBasicBlock(block, clones_, "", region_.function);
      clones_[block] = clone;
      for (PHINode& phi : clone->phis()) {
        phi.removeIncomingValueIf([&](unsigned edge) { return !blocks_.contains(phi.getIncomingBlock(edge)); }, false);
      }
      const auto successor = plan_.regionAt.find(block->getSingleSuccessor());
      if (successor != plan_.regionAt.end()) {
        clone->getTerminator()->eraseFromParent();
        builder_.SetInsertPoint(clone);
        leaveFor(successor->second);
      } else if (succ_empty(block)) {
        builder_.SetInsertPoint(clone->getTerminator());
        noteWaitingFor(0);
      }
    }
  }

  /// Points each use at the clone of its value, at the restored one, or at a phi of the two.
  void connectValues(BasicBlock* prologue) {
    MapVector<Instruction*, SmallVector<Use*>> ambiguous;
    for (Instruction& instruction : instructions(*region_.function)) {
      if (auto* phi = dyn_cast<PHINode>(&instruction)) {
        for (unsigned edge = 0; edge < phi->getNumIncomingValues(); ++edge) {
          phi->setIncomingBlock(edge, cast<BasicBlock>(clones_[phi->getIncomingBlock(edge)]));
        }
      }
      for (Use& use : instruction.operands()) {
        auto* original = dyn_cast<Instruction>(use.get());
        Value* clone = clones_.lookup(use.get());
        Value* restored = restored_.lookup(original);
        if (clone && restored && !followsInBlock(use, *cast<Instruction>(clone))) {
          ambiguous[original].push_back(&use);
        } else if (clone || restored) {
          use.set(clone ? clone : restored);
        }
      }
    }
    for (const auto& [original, uses] : ambiguous) {
      auto* clone = cast<Instruction>(clones_[original]);
      SSAUpdater versions;
      versions.Initialize(original->getType(), original->getName());
      versions.AddAvailableValue(prologue, restored_.at(original));
      versions.AddAvailableValue(clone->getParent(), clone);
      for (Use* use : uses) {
        versions.RewriteUse(*use);
      }
    }
  }

  static bool followsInBlock(const Use& use, const Instruction& definition) {
    const auto* user = cast<Instruction>(use.getUser());
    return !isa<PHINode>(user) && user->getParent() == definition.getParent();
  }

  /// Drops the save of a value that was just restored from the same place.
  void dropNeedlessSaves() {
    for (StoreInst* store : collect<StoreInst>(*region_.function)) {
      const auto* load = dyn_cast<LoadInst>(store->getValueOperand());
      if (load && load->getPointerOperand() == store->getPointerOperand() &&
          any_of(restored_.values(), [&](const WeakVH& restored) { return restored == load; })) {
        store->eraseFromParent();
      }
    }
  }

  const Plan& plan_;
  unsigned index_;
  Builder builder_;
  Region region_;
  SetVector<BasicBlock*> blocks_;
  ValueToValueMapTy clones_;
  DenseMap<Instruction*, WeakVH> restored_;
  DenseMap<unsigned, unsigned> firstOutput_;
};

}  // namespace

Changed splitAtBarriers(Kernel& kernel, Analyses& analyses) {
  const DenseSet<BasicBlock*> resumptions = isolateBarriers(*kernel.body);
  analyses.drop(resumptions.empty() ? Changed::Nothing : Changed::ControlFlow);
  const Shapes& shapes = analyses.shapes(*kernel.body, Extent::wholeTile());
  const Flow& flow = shapes.flow();
  const LiveValues live(shapes, resumptions, kernel.contextArrays);

  Plan plan{.kernel = kernel, .shapes = shapes, .live = live, .starts = {flow.root().block}};
  Regions& result = kernel.regions;
  for (BasicBlock* block : flow.blocks()) {
    if (resumptions.contains(block)) {
      plan.regionAt[block] = plan.starts.size();
      plan.starts.push_back(block);
      result.mayDiverge = result.mayDiverge || shapes.divergence().isPartial(block);
    }
  }
  if (result.mayDiverge) {
    plan.waitingArray = kernel.contextArrays.add(sizeof(uint32_t), Align(sizeof(uint32_t)));
  }
  for (unsigned index = 0; index < plan.starts.size(); ++index) {
    result.list.push_back(RegionBuilder(plan, index).build());
  }
  if (result.mayDiverge) {
    orderRegions(result, plan.starts, shapes);
  }
  return Changed::ControlFlow;
}

}  // namespace weft::compiler
