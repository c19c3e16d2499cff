#include "compiler/regions/plan_prefetches.h"

#include "compiler/analysis/drift.h"
#include "compiler/analysis/linear_address.h"
#include "compiler/analysis/shapes.h"
#include "compiler/primitives.h"
#include "compiler/regions/step_together.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr StringLiteral kAhead = "weft.ahead";

/// The CPU follows a stream only to the end of a page, and starts slowly in the next.
constexpr int64_t kStreamLead = 2048;
constexpr uint64_t kItemsBeyondCache = 1 << 17;
constexpr size_t kMostStreams = 24;

bool isGlobalAccess(const Instruction& instruction) {
  return isa<LoadInst, StoreInst>(instruction) && getLoadStoreAddressSpace(&instruction) == kGlobal;
}

/// Whether the block makes one pass for each iteration of `loop`, rather than one for a strip of them.
bool alwaysWaits(const Loop& loop, const LoopFacts& facts) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return any_of(*block, isCollective) && facts.dominators.dominates(block, loop.getLoopLatch());
  });
}

int64_t jumpOf(const Value* pointer, Drift drift) {
  const int64_t jump = drift.of(pointer).stride.value_or(0);
  return AbsoluteValue(jump) >= kLineBytes ? jump : 0;
}

/// Whether `loop` computes so much between its accesses that the CPU does not get to the next ones in time.
bool computesMostly(const Loop& loop) {
  constexpr size_t kInstructionsPerAccess = 16;
  size_t size = 0;
  size_t accesses = 0;
  for (const BasicBlock* block : loop.blocks()) {
    size += block->size();
    accesses += count_if(*block, isGlobalAccess);
  }
  return size >= kInstructionsPerAccess * accesses;
}

/// For a loop that the block steps through in strips. Rows that share a cache set would only evict each other.
int64_t jumpToNextStrip(const Value* pointer, const Loop& loop) {
  const int64_t jump = jumpOf(pointer, Drift::overIterations(loop));
  return jump % kWayBytes != 0 && computesMostly(loop) ? jump * kStreamingStrip : 0;
}

/// How far `pointer` moves before the pass over a block that is to be fetched for, or 0 if that is not worth a
/// prefetch.
int64_t nextJump(const Value* pointer, const Loop* loop, const Kernel& kernel, const Flow& flow) {
  for (; loop; loop = loop->getParentLoop()) {
    if (alwaysWaits(*loop, flow.facts())) {
      return jumpOf(pointer, Drift::overIterations(*loop));
    }
    if (hasCollective(*loop)) {
      return jumpToNextStrip(pointer, *loop);
    }
    if (!flow.isShort(loop)) {
      return 0;
    }
  }
  const std::optional<uint64_t> width = kernel.blockSize(0);
  const int64_t jump = width ? jumpOf(pointer, Drift::overGroups(*width)) : 0;
  return jump > 0 ? alignTo(kStreamLead, jump) : jump;
}

void mark(Instruction& access, int64_t bytes) {
  LLVMContext& context = access.getContext();
  access.setMetadata(kAhead, MDNode::get(context, ConstantAsMetadata::get(Builder(context).getInt64(bytes))));
}

void planJumps(const Kernel& kernel, const Flow& flow) {
  for (Instruction& access : make_filter_range(instructions(*kernel.body), isGlobalAccess)) {
    const Value* pointer = getLoadStorePointerOperand(&access);
    if (const int64_t jump = nextJump(pointer, flow.loopOf(access.getParent()), kernel, flow)) {
      mark(access, jump);
    }
  }
}

/// Whether neighbouring work-items touch neighbouring places, which those of other rows do not.
bool isStream(const Instruction& access, const Shapes& shapes) {
  const Shape shape = shapes.of(getLoadStorePointerOperand(&access));
  return !shapes.flow().loopOf(access.getParent()) && shape.lanes.stride > 0 && shape.lanes.stride <= kLineBytes &&
         !(shapes.extent().hasRows && shape.rows.isUniform());
}

void planStreams(const Kernel& kernel, const Flow& flow) {
  const std::optional<Size3>& range = kernel.facts().globalSize;
  if (range && volume(*range) < kItemsBeyondCache) {
    return;
  }
  const Shapes shapes(flow, Extent::withRows(kernel));
  SmallVector<LinearAccess> leaders;
  for (Instruction& access : make_filter_range(instructions(*kernel.body), isGlobalAccess)) {
    if (!isStream(access, shapes) || leaders.size() == kMostStreams) {
      continue;
    }
    const std::optional<LinearAccess> place = LinearAccess::of(access);
    const auto leads = [&](const LinearAccess& other) {
      return other.isBeside(*place) && std::abs(other.begin() - place->begin()) < kStreamLead / 2;
    };
    if (place && none_of(leaders, leads)) {
      leaders.push_back(*place);
      mark(access, kStreamLead);
    }
  }
}

}  // namespace

std::optional<int64_t> bytesAhead(const Instruction& access) {
  const MDNode* mark = access.getMetadata(kAhead);
  return mark ? std::optional(mdconst::extract<ConstantInt>(mark->getOperand(0))->getSExtValue()) : std::nullopt;
}

void planPrefetches(Kernel& kernel) {
  if (!kernel.mayTune(Optimisation::Prefetch)) {
    return;
  }
  const Flow flow(*kernel.body);
  if (hasCollective(*kernel.body)) {
    planJumps(kernel, flow);
  } else {
    planStreams(kernel, flow);
  }
}

}  // namespace weft::compiler
