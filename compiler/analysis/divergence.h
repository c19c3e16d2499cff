#pragma once

#include "compiler/analysis/flow.h"

namespace weft::compiler {

/// Where work-items diverge and reconverge, given the branches at which they may disagree.
class Divergence {
 public:
  explicit Divergence(const Flow& flow) : flow_(flow) {}

  /// Notes that the branch that ends `block` is divergent. Returns whether that is news.
  bool addBranch(const BasicBlock* block);

  bool branches(const BasicBlock* block) const { return branches_.contains(block); }

  /// Work-items may arrive at `block` by different edges, or from different iterations of a loop.
  bool isJoin(const BasicBlock* block) const { return joins_.contains(block); }

  /// Work-items may leave `loop` after different numbers of iterations.
  bool isDivergent(const Loop* loop) const { return loops_.contains(loop); }

  /// Of the work-items that are together at `from`, only some may reach `block`, which it dominates.
  bool isApart(const BasicBlock* block, const BasicBlock* from) const;

  /// Only some of all work-items may be in `block` at once.
  bool isPartial(const BasicBlock* block) const;

 private:
  const Flow& flow_;
  DenseSet<const BasicBlock*> branches_;
  DenseSet<const BasicBlock*> joins_;
  DenseSet<const Loop*> loops_;
  /// For a block, the position of the last branch whose work-items have not all reconverged by then.
  DenseMap<const BasicBlock*, unsigned> lastDivergence_;
};

}  // namespace weft::compiler
