#include "compiler/schedule/keep_vectors_whole.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include <set>

#include "compiler/cost/prices.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/simplifier.h"
#include "compiler/schedule/slp_graph.h"

namespace weft::compiler {

using namespace llvm;

namespace {

using Kind = Pack::Kind;

/// Three components are padded to four.
unsigned widthOf(const SlpGraph& graph) { return bit_ceil(graph.packs().front().members.size()); }

Type* elementOf(const Pack& pack) { return pack.first().getType()->getScalarType(); }

/// The uses of a pack's members as scalars.
SmallVector<Use*> strayUses(const SlpGraph& graph, const Pack& pack) {
  SmallVector<Use*> uses;
  for (Value* member : pack.kind == Kind::Sink ? Members() : pack.members) {
    append_range(uses, make_pointer_range(make_filter_range(
                           member->uses(), [&](const Use& use) { return !graph.isTakenWhole(use, pack); })));
  }
  return uses;
}

bool comesBeforeWhole(const Use* use, const Pack& pack) {
  const auto* user = cast<Instruction>(use->getUser());
  return pack.kind == Kind::Operation && !isa<PHINode>(user) && user->getParent() == pack.first().getParent() &&
         !pack.last().comesBefore(user);
}

/// Not if a member is used as a scalar before the whole would be there.
bool canPack(const SlpGraph& graph) {
  return all_of(graph.packs(), [&](const Pack& pack) {
    return none_of(strayUses(graph, pack), [&](const Use* use) { return comesBeforeWhole(use, pack); });
  });
}

/// Counts the operations that a graph saves by being whole.
class Appraiser {
 public:
  Appraiser(const SlpGraph& graph, const Shapes& shapes, const Target& target)
      : graph_(graph), shapes_(shapes), target_(target), width_(widthOf(graph)) {}

  double saving() {
    double total = 0;
    for (const Pack& pack : graph_.packs()) {
      const SmallVector<Use*> strays = strayUses(graph_, pack);
      total += frequency(&pack.first()) * (savingOf(pack) - (strays.empty() ? 0 : transposition(elementOf(pack))));
      for (const unsigned number : pack.operandNumbers()) {
        total -= costOfBuilding(pack.operand(number));
      }
    }
    return total;
  }

 private:
  double registers(Type* type) const { return registersFor(type, shapes_.extent().span, target_); }
  double wholeRegisters(Type* element) const { return registers(FixedVectorType::get(element, width_)); }
  double transposition(Type* element) const { return tuning::kShufflesPerRegister * width_ * registers(element); }

  double frequency(const Value* value) const {
    const auto* instruction = dyn_cast<Instruction>(value);
    return instruction ? frequencyOf(instruction->getParent(), shapes_.flow()) : 1;
  }

  double savingOf(const Pack& pack) const {
    if (pack.kind == Kind::Operation) {
      const double whole = wholeRegisters(elementOf(pack));
      // A mask has to be spread over the components.
      const bool isBlended = isa<PHINode>(pack.first()) && shapes_.divergence().isJoin(pack.first().getParent());
      return std::min(0.0, pack.members.size() * registers(elementOf(pack)) - whole) - (isBlended ? whole : 0);
    }
    // The components of one word are only a shift apart.
    const bool fitsWord = elementOf(pack)->getScalarSizeInBits() * width_ <= 32;
    return (fitsWord ? width_ : transposition(elementOf(pack))) *
           (componentsOf(pack.vector->getType()) == width_ ? 1 : tuning::kPartialVectorSaving);
  }

  double costOfBuilding(const Members& members) {
    if (graph_.find(members) || !built_.insert(members).second ||
        all_of(members, [&](const Value* each) { return shapes_.of(each).lanes.isUniform(); })) {
      return 0;
    }
    Type* element = members.front()->getType();
    return *max_element(map_range(members, [&](const Value* each) { return frequency(each); })) *
           (all_equal(members) ? wholeRegisters(element) : transposition(element));
  }

  const SlpGraph& graph_;
  const Shapes& shapes_;
  const Target& target_;
  const unsigned width_;
  std::set<Members> built_;
};

/// Emits a graph's whole operations beside its scalar ones, which are left to die.
class Joiner {
 public:
  Joiner(const SlpGraph& graph, const Flow& flow) : graph_(graph), flow_(flow), width_(widthOf(graph)) {}

  void join() {
    auto packs = filter_to_vector(make_pointer_range(graph_.packs()),
                                  [](const Pack* each) { return each->kind != Kind::Source; });
    sort(packs, [&](const Pack* a, const Pack* b) { return flow_.isEarlier(a->last(), b->last()); });
    for (const Pack* pack : packs) {
      wholes_[pack] = emit(*pack);
    }
    for (const Pack* pack : packs) {
      completePhi(*pack);
    }
    for (const Pack* pack : packs) {
      handOver(*pack);
    }
  }

 private:
  Type* wholeType(Type* scalar) const { return FixedVectorType::get(scalar, width_); }

  static Value* resize(Builder& builder, Value* vector, unsigned width) {
    const unsigned present = componentsOf(vector->getType());
    if (present == width) {
      return vector;
    }
    SmallVector<int> sources = createSequentialMask(0, std::min(present, width), 0);
    sources.resize(width, sources.back());
    return builder.CreateShuffleVector(vector, sources);
  }

  Value* wholeOf(Builder& builder, const Members& members) {
    if (const Pack* pack = graph_.find(members)) {
      return pack->kind == Kind::Source ? resize(builder, pack->vector, width_) : wholes_.at(pack);
    }
    if (all_equal(members)) {
      return builder.CreateVectorSplat(width_, members.front());
    }
    Value* vector = PoisonValue::get(wholeType(members.front()->getType()));
    for (unsigned index = 0; index < width_; ++index) {
      vector = builder.CreateInsertElement(vector, members[std::min<size_t>(index, members.size() - 1)], index);
    }
    return vector;
  }

  Value* emit(const Pack& pack) {
    Builder builder(&pack.last());
    if (pack.kind == Kind::Sink) {
      return resize(builder, wholeOf(builder, pack.operand(1)), componentsOf(pack.vector->getType()));
    }
    Instruction& first = pack.first();
    Type* type = wholeType(first.getType());
    if (isa<PHINode>(first)) {
      return builder.CreatePHI(type, first.getNumOperands());
    }
    const auto* call = dyn_cast<IntrinsicInst>(&first);
    SmallVector<Value*> operands(call ? call->args() : first.operands());
    for (const unsigned number : pack.operandNumbers()) {
      operands[number] = wholeOf(builder, pack.operand(number));
    }
    Instruction* whole = nullptr;
    if (call) {
      whole = builder.CreateIntrinsic(type, call->getIntrinsicID(), operands);
    } else {
      whole = first.clone();
      whole->mutateType(type);
      copy(operands, whole->op_begin());
      whole->dropUnknownNonDebugMetadata();
      builder.Insert(whole);
    }
    whole->copyIRFlags(&first);
    for (const Value* member : pack.members) {
      whole->andIRFlags(member);
    }
    return whole;
  }

  void completePhi(const Pack& pack) {
    if (const auto* phi = dyn_cast<PHINode>(&pack.first())) {
      for (const auto& [number, from] : enumerate(phi->blocks())) {
        Builder builder(from->getTerminator());
        cast<PHINode>(wholes_.at(&pack))->addIncoming(wholeOf(builder, pack.operand(number)), from);
      }
    }
  }

  /// Makes all that uses a member use the whole.
  void handOver(const Pack& pack) {
    Value* whole = wholes_.at(&pack);
    if (pack.kind == Kind::Sink) {
      pack.vector->replaceAllUsesWith(whole);
    } else {
      Builder builder(whole->getContext());
      builder.SetInsertPoint(*cast<Instruction>(whole)->getInsertionPointAfterDef());
      for (const auto& [index, member] : enumerate(pack.members)) {
        member->replaceAllUsesWith(builder.CreateExtractElement(whole, index));
      }
    }
  }

  const SlpGraph& graph_;
  const Flow& flow_;
  const unsigned width_;
  DenseMap<const Pack*, Value*> wholes_;
};

/// Adds `graph` to the schedule.
const GraphSchedule& choose(Kernel& kernel, const SlpGraph& graph, const Shapes& shapes) {
  const unsigned number = kernel.schedule.graphs.size() + 1;
  const std::optional<bool> given = lookUp(kernel.given().graphs, number, &GraphSchedule::packs);
  return kernel.schedule.graphs[number] = {
             .packs = canPack(graph) && given.value_or(Appraiser(graph, shapes, kernel.target).saving() > 0)};
}

}  // namespace

Changed keepVectorsWhole(Kernel& kernel, Analyses& analyses) {
  DenseSet<const Value*> claimed;
  std::vector<SlpGraph> graphs;
  for (Instruction& access : instructions(*kernel.body)) {
    std::optional<Pack> seed = findSeed(access);
    if (!seed || claimed.contains(&seed->first())) {
      continue;
    }
    const Shapes& shapes = analyses.shapes(*kernel.body, Extent::oneVector(kernel));
    if (!shapes.of(seed->vector).lanes.isUniform()) {
      if (SlpGraph graph(std::move(*seed), shapes, claimed); *choose(kernel, graph, shapes).packs) {
        graphs.push_back(std::move(graph));
      }
    }
  }
  if (graphs.empty()) {
    return Changed::Nothing;
  }
  for (const SlpGraph& graph : graphs) {
    Joiner(graph, analyses.flow(*kernel.body)).join();
  }
  kernel.simplifier.dropDeadAndRepeated(*kernel.body);
  return Changed::ControlFlow;
}

}  // namespace weft::compiler
