#include "compiler/regions/choose_bundle.h"

#include <map>

#include "compiler/regions/bundle_time.h"
#include "compiler/vectorize/vectorize.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// A larger bundle takes longer to compile and leaves more over, so it has to be this much faster.
constexpr double kClearGain = 0.94;

/// In instructions of the region, counted once for each vector of the bundle.
constexpr uint64_t kSizeBudget = 5000;

constexpr uint64_t kMostPrivateBytesPerBundle = 1 << 20;
constexpr unsigned kMostVectors = 8;
constexpr unsigned kLongestSpan = 64;

/// The work-items that a GPU runs in lock step, which code with volatile local memory and no barriers relies on.
constexpr unsigned kWarp = 32;

bool isWarpSynchronous(const Function& region) {
  return any_of(instructions(region), [](const Instruction& each) {
    return isa<LoadInst, StoreInst>(each) && each.isVolatile() && getLoadStoreAddressSpace(&each) == kLocal;
  });
}

/// Whether blocks are cut into pieces of `size` along `axis` with little left over.
bool divides(const Kernel& kernel, unsigned axis, unsigned size) {
  constexpr unsigned kManyPieces = 8;
  constexpr unsigned kUsualRow = 16;
  const uint64_t largest = kernel.largestBlockSize(axis);
  if (!kernel.needs.mergesGroups && !kernel.facts().localSize) {
    return size <= (axis == kernel.axes.lanes ? kUsualRow : 1);
  }
  return largest % size == 0 || largest >= kManyPieces * size;
}

bool usesAxis(const Function& region, unsigned axis) {
  return !inputOf(region, Input::Position, axis)->use_empty() || !inputOf(region, Input::GlobalId, axis)->use_empty() ||
         !inputOf(region, Input::Item)->use_empty();
}

/// Smallest first.
SmallVector<Bundle> listCandidates(const Kernel& kernel, const Function& region, unsigned naturalLanes) {
  SmallVector<Bundle> candidates;
  const unsigned mostVectors = kernel.may(Optimisation::Copies) ? kMostVectors : 1;
  const bool mayHaveRows = kernel.may(Optimisation::Rows) && usesAxis(region, kernel.axes.rows);
  for (unsigned vectors = 1; vectors <= mostVectors; vectors *= 2) {
    for (unsigned rows = 1; rows <= (mayHaveRows ? vectors : 1); rows *= 2) {
      for (const unsigned lanes : {naturalLanes, naturalLanes / 2}) {
        const Bundle bundle{.lanes = lanes, .columns = vectors / rows, .rows = rows};
        if (lanes > 1 && bundle.span() <= kLongestSpan && vectors * region.getInstructionCount() <= kSizeBudget &&
            bundle.items() * kernel.slotArrays.bytesPerItem() <= kMostPrivateBytesPerBundle &&
            divides(kernel, kernel.axes.lanes, bundle.span()) && divides(kernel, kernel.axes.rows, rows)) {
          candidates.push_back(bundle);
        }
      }
    }
  }
  return candidates;
}

}  // namespace

Bundle chooseBundle(const Kernel& kernel, const Flow& flow) {
  const Function& region = *flow.root().block->getParent();
  const uint64_t row = kernel.largestBlockSize(kernel.axes.lanes);
  const Bundle natural{.lanes =
                           static_cast<unsigned>(std::min<uint64_t>(kernel.target.vectorBits / 32, PowerOf2Ceil(row)))};
  if (!kernel.isVectorized() || natural.isScalar() ||
      natural.lanes * kernel.slotArrays.bytesPerItem() > kMostPrivateBytesPerBundle ||
      findObstacle(Shapes(flow, Bundle{.lanes = natural.lanes, .rows = 2}.extent(kernel.axes, false)))) {
    return {};
  }
  if (isWarpSynchronous(region)) {
    return {.lanes = kWarp};
  }
  if (!kernel.hasFullEffort()) {
    return natural;
  }

  if (const std::optional<BundleSize>& forced = kernel.variant.options.bundle) {
    return {(*forced)[0], (*forced)[1], (*forced)[2]};
  }

  std::map<std::pair<unsigned, bool>, Shapes> shapesByExtent;
  Bundle best = natural;
  double bestTime = std::numeric_limits<double>::infinity();
  for (const Bundle& bundle : listCandidates(kernel, region, natural.lanes)) {
    const Extent extent = bundle.extent(kernel.axes, kernel.may(Optimisation::Guesses));
    const Shapes& shapes = shapesByExtent.try_emplace({extent.span, extent.hasRows}, flow, extent).first->second;
    const double time = estimateCycles(shapes, bundle, kernel.target) / bundle.items();
    if (time < bestTime * kClearGain) {
      best = bundle;
      bestTime = time;
    }
  }
  return best;
}

}  // namespace weft::compiler
