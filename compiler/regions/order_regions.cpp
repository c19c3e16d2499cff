#include "compiler/regions/order_regions.h"

#include <llvm/ADT/SetVector.h>

#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The blocks from which a work-item can come to `end` along edges that pass `test`.
SetVector<const BasicBlock*> findWaysTo(const BasicBlock* end,
                                        function_ref<bool(const BasicBlock*, const BasicBlock*)> test) {
  SetVector<const BasicBlock*> found;
  found.insert(end);
  for (const BasicBlock* block : growing(found)) {
    found.insert_range(
        make_filter_range(predecessors(block), [&](const BasicBlock* from) { return test(from, block); }));
  }
  return found;
}

}  // namespace

void orderRegions(Regions& regions, ArrayRef<BasicBlock*> starts, const Shapes& shapes) {
  const Flow& flow = shapes.flow();
  const auto opensBarrier = [&](unsigned number) { return hasGroupBarrier(starts[number]->getSinglePredecessor()); };
  const bool hasBarriers = any_of(flow.blocks(), hasGroupBarrier);
  const auto waysOut = findWaysTo(flow.blocks().back(),
                                  [](const BasicBlock* from, const BasicBlock*) { return !hasGroupBarrier(from); });
  SmallVector<unsigned>& order = regions.order;
  for (const unsigned number : seq<unsigned>(1, starts.size())) {
    const BasicBlock* start = starts[number];
    regions.list[number].opensBarrier = opensBarrier(number);
    auto* place = order.end();
    if (hasBarriers && !opensBarrier(number) && shapes.divergence().isPartial(start)) {
      // It goes ahead of the barriers on other sides of a branch, in the same iteration.
      const auto before = findWaysTo(start, [&](const BasicBlock* from, const BasicBlock* to) {
        return !flow.isBackEdge(from, to) || !flow.loopOf(to)->contains(start);
      });
      const auto last = find_if(reverse(order), [&](unsigned each) { return before.contains(starts[each]); });
      place = std::find_if(last.base(), order.end(), opensBarrier);
      if (waysOut.contains(start)) {
        regions.returning.push_back(number);
      }
    }
    order.insert(place, number);
  }
}

}  // namespace weft::compiler
