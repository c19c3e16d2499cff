#pragma once

#include <vector>

#include "compiler/analysis/loop_facts.h"
#include "compiler/cost/tuning.h"

namespace weft::compiler {

/// A function's control flow as a tree: its dominator tree, with each loop standing as one node for its blocks.
///
/// Walking the tree gives an order in which every edge but a back edge leads forward, and a loop's blocks stand
/// together with the latch last. Needs normalised loops.
class Flow {
 public:
  struct Node {
    BasicBlock* block = nullptr;  ///< Of a loop, its header.
    Loop* loop = nullptr;         ///< Set if the node stands for this loop.
    Node* body = nullptr;         ///< Of a loop, the node of its header.
    SmallVector<Node*, 2> children;
    /// Whoever enters its parent goes on to reach it.
    bool isCertain = false;
    /// The blocks at and below it have the positions from that of `block` up to this.
    unsigned end = 0;
  };

  explicit Flow(Function& function);

  const Node& root() const { return nodes_.front(); }
  ArrayRef<BasicBlock*> blocks() const { return blocks_; }
  ArrayRef<BasicBlock*> blocksBelow(const Node& node) const;
  unsigned position(const BasicBlock* block) const { return positions_.at(block); }
  /// Work-items that meet at `block` were together until they came to the block at this position, or a later one.
  unsigned firstPositionOnWayTo(const BasicBlock* block) const;
  bool isEarlier(const Instruction& a, const Instruction& b) const {
    return a.getParent() == b.getParent() ? a.comesBefore(&b) : position(a.getParent()) < position(b.getParent());
  }

  const LoopFacts& facts() const { return facts_; }
  const llvm::LoopInfo& loops() const { return facts_.loops; }
  Loop* loopOf(const BasicBlock* block) const { return facts_.loops.getLoopFor(block); }
  bool isBackEdge(const BasicBlock* from, const BasicBlock* to) const { return position(to) <= position(from); }

  /// A bound on the iterations of `loop`, if a small one is known.
  std::optional<unsigned> mostTrips(const Loop* loop) const;
  /// Whether `loop` has at most some dozens of iterations, as one over a filter's taps or a tile's rows does.
  bool isShort(const Loop* loop) const { return mostTrips(loop).value_or(UINT_MAX) <= tuning::kUsualTrips; }

 private:
  void order(Node& node);
  /// Returns the furthest position that an edge from below `node` leads to.
  unsigned findCertain(Node& node);

  LoopFacts facts_;
  std::vector<Node> nodes_;
  SmallVector<BasicBlock*> blocks_;
  DenseMap<const BasicBlock*, unsigned> positions_;
  DenseMap<const Loop*, unsigned> mostTrips_;
};

}  // namespace weft::compiler
