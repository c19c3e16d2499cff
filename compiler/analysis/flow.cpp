#include "compiler/analysis/flow.h"

#include <llvm/ADT/PostOrderIterator.h>

#include "compiler/cost/tuning.h"

namespace weft::compiler {

using namespace llvm;

Flow::Flow(Function& function) : facts_(function) {
  nodes_.reserve(2 * function.size());  // Nodes point at each other, so they must not move.
  DenseMap<const BasicBlock*, Node*> nodeOfBlock;
  DenseMap<const Loop*, Node*> nodeOfLoop;

  auto parentOf = [&](const BasicBlock* block) {
    const BasicBlock* dominator = facts_.dominators.getNode(block)->getIDom()->getBlock();
    Node* parent = nodeOfBlock.at(dominator);
    for (const Loop* left = loopOf(dominator); left && !left->contains(block); left = left->getParentLoop()) {
      parent = nodeOfLoop.at(left);
    }
    return parent;
  };

  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    Node* node = nodeOfBlock[block] = &nodes_.emplace_back(Node{.block = block});
    if (Loop* loop = loopOf(block); loop && loop->getHeader() == block) {
      node = nodeOfLoop[loop] = &nodes_.emplace_back(Node{.block = block, .loop = loop, .body = node});
      mostTrips_[loop] = facts_.evolution.getSmallConstantMaxTripCount(loop);
    }
    if (!block->isEntryBlock()) {
      parentOf(block)->children.push_back(node);
    }
  }
  order(nodes_.front());
  findCertain(nodes_.front());
}

void Flow::order(Node& node) {
  if (node.loop) {
    order(*node.body);
  } else {
    positions_[node.block] = blocks_.size();
    blocks_.push_back(node.block);
  }
  for (Node* child : node.children) {
    order(*child);
  }
  node.end = blocks_.size();
}

unsigned Flow::findCertain(Node& node) {
  unsigned furthest = 0;
  if (node.loop) {
    furthest = findCertain(*node.body);
  } else if (succ_empty(node.block)) {
    furthest = blocks_.size();
  } else {
    for (const BasicBlock* successor : successors(node.block)) {
      furthest = std::max(furthest, position(successor));
    }
  }
  for (Node* child : node.children) {
    child->isCertain = furthest <= position(child->block);
    furthest = std::max(furthest, findCertain(*child));
  }
  return furthest;
}

ArrayRef<BasicBlock*> Flow::blocksBelow(const Node& node) const {
  return blocks().slice(position(node.block), node.end - position(node.block));
}

unsigned Flow::firstPositionOnWayTo(const BasicBlock* block) const {
  const BasicBlock* dominator = facts_.dominators.getNode(block)->getIDom()->getBlock();
  unsigned first = position(dominator) + 1;
  for (const Loop* left = loopOf(dominator); left && !left->contains(block); left = left->getParentLoop()) {
    first = position(left->getHeader());
  }
  return first;
}

std::optional<unsigned> Flow::mostTrips(const Loop* loop) const {
  const unsigned trips = mostTrips_.at(loop);
  return trips != 0 && trips <= tuning::kLargestTellingBound ? std::optional(trips) : std::nullopt;
}

}  // namespace weft::compiler
