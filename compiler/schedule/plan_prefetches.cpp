#include "compiler/schedule/plan_prefetches.h"

#include "compiler/analysis/iteration_strides.h"
#include "compiler/analysis/linear_address.h"
#include "compiler/analysis/shapes.h"
#include "compiler/cost/tuning.h"
#include "compiler/ir/primitives.h"

namespace weft::compiler {

using namespace llvm;

namespace {

bool isGlobalAccess(const Instruction& instruction) {
  return isa<LoadInst, StoreInst>(instruction) && getLoadStoreAddressSpace(&instruction) == kGlobal;
}

/// Whether the tile makes one pass for each iteration of `loop`, rather than one for a strip of them.
bool alwaysWaits(const Loop& loop, const LoopFacts& facts) {
  return anyIn(loop, [&](const Instruction& each) {
    return isCollective(each) && facts.dominators.dominates(each.getParent(), loop.getLoopLatch());
  });
}

int64_t jumpOf(const Value* pointer, IterationStrides strides) {
  const int64_t jump = strides.of(pointer).amount.value_or(0);
  return AbsoluteValue(jump) >= tuning::kLineBytes ? jump : 0;
}

/// Whether `loop` computes so much between its accesses that the CPU does not get to the next ones in time.
bool computesMostly(const Loop& loop) {
  size_t size = 0;
  size_t accesses = 0;
  for (const BasicBlock* block : loop.blocks()) {
    size += block->size();
    accesses += count_if(*block, isGlobalAccess);
  }
  return size >= tuning::kInstructionsPerAccess * accesses;
}

/// Whether each iteration of `loop` goes on where the group's last one ended, in memory that is the group's own.
bool continuesRun(const Value* pointer, const Loop& loop, int64_t groupWidth, const Shapes& shapes) {
  const int64_t jump = jumpOf(pointer, IterationStrides::ofLoop(loop));
  const bool isSameForAllGroups = IterationStrides::ofGroups(groupWidth).of(pointer).amount == 0;
  const std::optional<int64_t> stride = shapes.of(pointer).lanes.amount;
  return jump > 0 && jump < tuning::kWayBytes && jump % groupWidth == 0 && stride == jump / groupWidth &&
         !isSameForAllGroups;
}

/// Whether a group shares out a run of memory by `for (i = start + lid; i < end; i += size)`. Each bundle then hops
/// through the same pages from their start again, in an order that the CPU cannot follow.
bool hopsThroughRun(const Loop& loop, const Kernel& kernel, const Shapes& shapes) {
  const std::optional<uint64_t> width = kernel.tileSize(kernel.axes().lanes);
  const auto hops = [&](const Instruction& access) {
    return isGlobalAccess(access) && shapes.flow().loopOf(access.getParent()) == &loop &&
           continuesRun(getLoadStorePointerOperand(&access), loop, *width, shapes);
  };
  return width && anyIn(loop, hops);
}

/// How far `pointer` moves before the pass over a tile that is to be fetched for, or 0 if that is not worth a prefetch.
/// Outside loops that is a later group's pass, about `lead` bytes on, or none if that is 0.
int64_t nextJump(const Value* pointer, const Loop* loop, const Kernel& kernel, const Flow& flow, unsigned lead) {
  for (; loop; loop = loop->getParentLoop()) {
    if (const std::optional<unsigned> ahead = kernel.decided(*loop, &LoopSchedule::prefetch);
        ahead.has_value() || hasCollective(*loop)) {
      const int64_t jump = jumpOf(pointer, IterationStrides::ofLoop(*loop));
      // The rows of a strip that share a cache set would only evict each other.
      const bool conflicts = jump % tuning::kWayBytes == 0 && !alwaysWaits(*loop, flow.facts());
      return conflicts ? 0 : static_cast<uint64_t>(jump) * ahead.value_or(0);
    }
    if (!flow.isShort(loop)) {
      return 0;
    }
  }
  const std::optional<uint64_t> width = kernel.tileSize(0);
  const int64_t jump = width && lead != 0 ? IterationStrides::ofGroups(*width).of(pointer).amount.value_or(0) : 0;
  // The CPU follows groups that creep along one row, but not along all the rows of a tile.
  if (AbsoluteValue(jump) < tuning::kLineBytes && kernel.largestTileSize(1) == 1) {
    return 0;
  }
  return jump > 0 ? alignTo(lead, jump) : jump;
}

void markJumps(const Kernel& kernel, const Flow& flow, unsigned lead) {
  for (Instruction& access : make_filter_range(instructions(*kernel.body), isGlobalAccess)) {
    const Value* pointer = getLoadStorePointerOperand(&access);
    if (const int64_t jump = nextJump(pointer, flow.loopOf(access.getParent()), kernel, flow, lead)) {
      tag(access, kPrefetch, jump);
    }
  }
}

/// Whether neighbouring work-items touch neighbouring places, which those of other rows do not.
bool isStream(const Instruction& access, const Shapes& shapes) {
  const Shape shape = shapes.of(getLoadStorePointerOperand(&access));
  return !shapes.flow().loopOf(access.getParent()) && shape.lanes.amount > 0 &&
         shape.lanes.amount <= tuning::kLineBytes && !(shapes.extent().hasRows && shape.rows.isUniform());
}

void markStreams(const Kernel& kernel, const Shapes& shapes, unsigned lead) {
  SmallVector<LinearAccess> leaders;
  for (Instruction& access : make_filter_range(instructions(*kernel.body), isGlobalAccess)) {
    if (!isStream(access, shapes) || leaders.size() == tuning::kMostStreams) {
      continue;
    }
    const std::optional<LinearAccess> place = LinearAccess::of(access);
    const auto leads = [&](const LinearAccess& other) {
      return other.isBeside(*place) && std::abs(other.begin() - place->begin()) < lead / 2;
    };
    if (place && none_of(leaders, leads)) {
      leaders.push_back(*place);
      tag(access, kPrefetch, lead);
    }
  }
}

}  // namespace

Changed choosePrefetches(Kernel& kernel, Analyses& analyses) {
  const Flow& flow = analyses.flow(*kernel.body);
  for (const Loop* loop : flow.loops().getLoopsInPreorder()) {
    const bool hops = hopsThroughRun(*loop, kernel, analyses.shapes(*kernel.body, Extent::oneVector(kernel)));
    if (hasCollective(*loop) || (hops && !flow.isShort(loop))) {
      // What the tile's next pass will need.
      const unsigned strip = kernel.decided(*loop, &LoopSchedule::strip).value_or(0);
      const unsigned iterations = strip != 0 ? strip : tuning::kStreamingStrip;
      kernel.decide(*loop, &LoopSchedule::prefetch,
                    alwaysWaits(*loop, flow.facts()) ? 1
                    : hops || computesMostly(*loop)  ? iterations
                                                     : 0);
    }
  }
  const std::optional<Size3>& range = kernel.facts().globalSize;
  uint64_t bytesPerItem = 0;
  for (const Instruction& access : make_filter_range(instructions(*kernel.body), isGlobalAccess)) {
    bytesPerItem +=
        flow.loopOf(access.getParent()) ? 0 : access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
  }
  const bool fitsCache = !hasCollective(*kernel.body) && range &&
                         SaturatingMultiply(volume(*range), bytesPerItem) < tuning::kBytesBeyondCache;
  kernel.schedule.prefetch = kernel.given().prefetch.value_or(fitsCache ? 0 : tuning::kStreamLead);
  return Changed::Nothing;
}

Changed markPrefetches(Kernel& kernel, Analyses& analyses) {
  const unsigned lead = kernel.schedule.prefetch.value_or(0);
  const bool makesPasses = hasCollective(*kernel.body);
  markJumps(kernel, analyses.flow(*kernel.body), makesPasses ? lead : 0);
  if (!makesPasses && lead != 0) {
    markStreams(kernel, analyses.shapes(*kernel.body, Extent::withRows(kernel)), lead);
  }
  return Changed::Nothing;
}

}  // namespace weft::compiler
