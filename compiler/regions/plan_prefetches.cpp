#include "compiler/regions/plan_prefetches.h"

#include "compiler/analysis/drift.h"
#include "compiler/analysis/flow.h"
#include "compiler/primitives.h"
#include "compiler/regions/step_together.h"

namespace weft::compiler {

using namespace llvm;

namespace {

constexpr StringLiteral kAhead = "weft.ahead";

/// Groups that are closer than this read on where the last left off, which the CPU follows by itself.
constexpr uint64_t kFarGroupBytes = 512;

bool isGlobalAccess(const Instruction& instruction) {
  return isa<LoadInst, StoreInst>(instruction) && getLoadStoreAddressSpace(&instruction) == kGlobal;
}

/// Whether the block makes one pass for each iteration of `loop`, rather than one for a strip of them.
bool alwaysWaits(const Loop& loop, const LoopFacts& facts) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return any_of(*block, isCollective) && facts.dominators.dominates(block, loop.getLoopLatch());
  });
}

int64_t jumpOf(const Value* pointer, Drift drift, uint64_t shortest) {
  const int64_t jump = drift.of(pointer).stride.value_or(0);
  return AbsoluteValue(jump) >= shortest ? jump : 0;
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
  constexpr int64_t kWayBytes = 4096;
  const int64_t jump = jumpOf(pointer, Drift::overIterations(loop), kLineBytes);
  return jump % kWayBytes != 0 && computesMostly(loop) ? jump * kStreamingStrip : 0;
}

/// How far `pointer` moves before the next pass over a block, or 0 if that is not worth a prefetch.
int64_t nextJump(const Value* pointer, const Loop* loop, const Kernel& kernel, const Flow& flow) {
  for (; loop; loop = loop->getParentLoop()) {
    if (alwaysWaits(*loop, flow.facts())) {
      return jumpOf(pointer, Drift::overIterations(*loop), kLineBytes);
    }
    if (hasCollective(*loop)) {
      return jumpToNextStrip(pointer, *loop);
    }
    if (!flow.isShort(loop)) {
      return 0;
    }
  }
  const std::optional<uint64_t> width = kernel.blockSize(0);
  return width ? jumpOf(pointer, Drift::overGroups(*width), kFarGroupBytes) : 0;
}

}  // namespace

std::optional<int64_t> bytesAhead(const Instruction& access) {
  const MDNode* mark = access.getMetadata(kAhead);
  return mark ? std::optional(mdconst::extract<ConstantInt>(mark->getOperand(0))->getSExtValue()) : std::nullopt;
}

void planPrefetches(Kernel& kernel) {
  if (!kernel.hasFullEffort() || !kernel.may(Optimisation::Prefetch) || !hasCollective(*kernel.body)) {
    return;
  }
  const Flow flow(*kernel.body);
  Builder builder(kernel.module.getContext());
  for (Instruction& access : make_filter_range(instructions(*kernel.body), isGlobalAccess)) {
    const Value* pointer = getLoadStorePointerOperand(&access);
    if (const int64_t jump = nextJump(pointer, flow.loopOf(access.getParent()), kernel, flow)) {
      access.setMetadata(kAhead, MDNode::get(access.getContext(), ConstantAsMetadata::get(builder.getInt64(jump))));
    }
  }
}

}  // namespace weft::compiler
