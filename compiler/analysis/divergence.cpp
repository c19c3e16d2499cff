#include "compiler/analysis/divergence.h"

#include <map>

namespace weft::compiler {

using namespace llvm;

// Follows the two sides of the branch forward in flow order, each under its own label, until one place is left that
// all work-items must be at. A block that two labels reach is a join, and gives its own label to what follows.
bool Divergence::addBranch(const BasicBlock* block) {
  if (!branches_.insert(block).second) {
    return false;
  }
  // A place is twice a block's position, or one more than that for the back edge that ends it.
  std::map<unsigned, const BasicBlock*> labels;
  auto follow = [&](const BasicBlock* from, const BasicBlock* to, const BasicBlock* label) {
    if (!flow_.isBackEdge(from, to)) {
      const auto [place, isFirst] = labels.emplace(2 * flow_.position(to), label);
      if (!isFirst && place->second != label) {
        joins_.insert(to);
        place->second = to;
      }
    } else if (flow_.loopOf(to)->contains(block)) {
      labels.emplace(2 * flow_.position(from) + 1, label);
    }
  };
  for (const BasicBlock* successor : successors(block)) {
    follow(block, successor, successor);
  }

  bool hasSomeReturned = false;
  while (labels.size() > (hasSomeReturned ? 0 : 1)) {
    const auto [place, label] = *labels.begin();
    labels.erase(labels.begin());
    const BasicBlock* reached = flow_.blocks()[place / 2];
    if (place % 2 == 1) {
      // Some go round again while others are elsewhere.
      const Loop* loop = flow_.loopOf(reached);
      loops_.insert(loop);
      SmallVector<BasicBlock*> exits;
      loop->getExitBlocks(exits);
      for (const BasicBlock* exit : exits) {
        joins_.insert(exit);
        labels[2 * flow_.position(exit)] = exit;
      }
      continue;
    }
    lastDivergence_[reached] = std::max(lastDivergence_[reached], flow_.position(block));
    hasSomeReturned = hasSomeReturned || succ_empty(reached);
    for (const BasicBlock* successor : successors(reached)) {
      follow(reached, successor, label);
    }
  }
  return true;
}

bool Divergence::isApart(const BasicBlock* block, const BasicBlock* from) const {
  const auto branch = lastDivergence_.find(block);
  return branch != lastDivergence_.end() && branch->second >= flow_.position(from);
}

bool Divergence::isPartial(const BasicBlock* block) const {
  for (const Loop* loop = flow_.loopOf(block); loop; loop = loop->getParentLoop()) {
    if (isDivergent(loop)) {
      return true;
    }
  }
  return lastDivergence_.contains(block);
}

}  // namespace weft::compiler
