#include "compiler/regions/order_regions.h"

#include <llvm/ADT/SetVector.h>

#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The blocks from which a work-item can come to one of `ends`, without starting a new iteration of a loop around
/// `within`, if that is given.
SetVector<const BasicBlock*> findWaysTo(ArrayRef<BasicBlock*> ends, const Flow& flow, const BasicBlock* within) {
  SetVector<const BasicBlock*> found(from_range, ends);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (size_t next = 0; next < found.size(); ++next) {
    const BasicBlock* block = found[next];
    for (const BasicBlock* before : predecessors(block)) {
      if (!within || !flow.isBackEdge(before, block) || !flow.loopOf(block)->contains(within)) {
        found.insert(before);
      }
    }
  }
  return found;
}

}  // namespace

void orderRegions(Regions& regions, ArrayRef<BasicBlock*> starts, const Shapes& shapes) {
  const auto opensBarrier = [&](unsigned number) {
    return any_of(*starts[number]->getSinglePredecessor(), isGroupBarrier);
  };
  const auto numbers = seq<unsigned>(1, starts.size());
  const auto barriers =
      map_to_vector(make_filter_range(numbers, opensBarrier), [&](unsigned each) { return starts[each]; });
  const auto leadToBarriers = findWaysTo(barriers, shapes.flow(), nullptr);
  SmallVector<unsigned>& order = regions.order;
  for (const unsigned number : numbers) {
    regions.list[number].opensBarrier = opensBarrier(number);
    auto* place = order.end();
    if (!opensBarrier(number) && shapes.divergence().isPartial(starts[number]) && !barriers.empty()) {
      // It goes ahead of the barriers on other sides of a branch.
      const auto before = findWaysTo(starts[number], shapes.flow(), starts[number]);
      const auto last = find_if(reverse(order), [&](unsigned each) { return before.contains(starts[each]); });
      place = std::find_if(last.base(), order.end(), opensBarrier);
      if (!leadToBarriers.contains(starts[number])) {
        regions.returning.push_back(number);
      }
    }
    order.insert(place, number);
  }
}

}  // namespace weft::compiler
