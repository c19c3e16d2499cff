#include "compiler/regions/choose_bundle.h"

#include <map>

#include "compiler/analysis/guesses.h"
#include "compiler/analysis/wide_vectors.h"
#include "compiler/regions/bundle_time.h"
#include "compiler/regions/keep_warps_in_step.h"
#include "compiler/vectorize/vectorize.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// A larger bundle takes longer to compile and leaves more over, so it has to be this much faster.
constexpr double kClearGain = 0.94;
constexpr double kSlightGain = 0.98;

/// In instructions of the region, counted once for each vector of the bundle.
constexpr uint64_t kSizeBudget = 5000;

constexpr uint64_t kMostPrivateBytesPerBundle = 1 << 20;
constexpr unsigned kMostVectors = 8;
constexpr unsigned kLongestSpan = 64;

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

unsigned fewestLanes(const Kernel& kernel) { return kernel.hasSubGroupsInLanes ? kernel.signature.subGroupSize : 2; }

/// Smallest first.
SmallVector<Bundle> listCandidates(const Kernel& kernel, const Function& region, unsigned naturalLanes) {
  SmallVector<Bundle> candidates;
  const unsigned mostVectors = kernel.may(Optimisation::Copies) ? kMostVectors : 1;
  const bool mayHaveRows = kernel.may(Optimisation::Rows) && usesIdAlong(*kernel.body, kernel.axes.rows);
  const bool hasNarrowValues = any_of(instructions(region), [](const Instruction& each) {
    return each.getType()->isIntOrIntVectorTy(8) || each.getType()->isIntOrIntVectorTy(16);
  });
  const bool hasWholeVectors = any_of(instructions(region), [](const Instruction& each) {
    return each.getType()->isVectorTy() && isa<BinaryOperator, CallInst>(each);
  });
  for (unsigned vectors = 1; vectors <= mostVectors; vectors *= 2) {
    for (unsigned rows = 1; rows <= (mayHaveRows ? vectors : 1); rows *= 2) {
      for (const unsigned lanes :
           {naturalLanes, naturalLanes / 2, naturalLanes / 4, naturalLanes / 8, naturalLanes * 2, naturalLanes * 4}) {
        const Bundle bundle{.lanes = lanes, .columns = vectors / rows, .rows = rows, .remainderLanes = naturalLanes};
        if (lanes >= fewestLanes(kernel) && bundle.span() <= kLongestSpan &&
            vectors * divideCeil(lanes, naturalLanes) * region.getInstructionCount() <= kSizeBudget &&
            (lanes <= naturalLanes || hasNarrowValues) && (2 * lanes >= naturalLanes || hasWholeVectors) &&
            bundle.items() * kernel.slotArrays.bytesPerItem() <= kMostPrivateBytesPerBundle &&
            divides(kernel, kernel.axes.lanes, bundle.span()) && divides(kernel, kernel.axes.rows, rows)) {
          candidates.push_back(bundle);
        }
      }
    }
  }
  return candidates;
}

const char* whyNotVectorize(const Kernel& kernel, const Flow& flow, unsigned lanes) {
  if (!kernel.isVectorized()) {
    return "vectorizing is switched off";
  }
  if (kernel.largestBlockSize(kernel.axes.lanes) == 1) {
    return "a group is one work-item wide";
  }
  const Function& region = *flow.root().block->getParent();
  const bool needsLanes = isWarpSynchronous(region);
  if (!needsLanes && lanes * kernel.slotArrays.bytesPerItem() > kMostPrivateBytesPerBundle) {
    return "each work-item has too much private memory";
  }
  if (!needsLanes && fillsRegistersAlone(region, kernel)) {
    return "its own vectors fill the registers";
  }
  return findObstacle(Shapes(flow, Bundle{.lanes = lanes, .rows = 2}.extent(kernel.axes)));
}

class Estimates {
 public:
  Estimates(const Kernel& kernel, const Flow& flow) : kernel_(kernel), flow_(flow) {}

  double cyclesPerItem(const Bundle& bundle) {
    const Shapes& shapes = shapesOf(bundle);
    auto shareFailing = [&](Step Shape::* step, unsigned axis, unsigned length) {
      const uint64_t size = kernel_.facts().localSize ? kernel_.largestBlockSize(axis) : length;
      return length == 1 ? 0 : static_cast<double>(countBoundsWithinGroups(shapes, step)) * length / size;
    };
    const double failing = std::min(1.0, shareFailing(&Shape::lanes, kernel_.axes.lanes, bundle.span()) +
                                             shareFailing(&Shape::rows, kernel_.axes.rows, bundle.rows));
    const double whole = estimateCycles(shapes, bundle, kernel_.target) / bundle.items();
    return failing == 0 ? whole : (1 - failing) * whole + failing * kStartingOver * cyclesPerItem(remainderOf(bundle));
  }

  double scalarCycles(const Bundle& vector) { return estimateScalarCycles(shapesOf(vector)); }

 private:
  /// A failed guess costs its test, a mispredicted branch and what the bundle had done by then.
  static constexpr double kStartingOver = 2;

  const Shapes& shapesOf(const Bundle& bundle) {
    const Extent extent = bundle.extent(kernel_.axes);
    return shapes_.try_emplace({extent.span, extent.hasRows, extent.guessing}, flow_, extent).first->second;
  }

  const Kernel& kernel_;
  const Flow& flow_;
  std::map<std::tuple<unsigned, bool, Guessing>, Shapes> shapes_;
};

}  // namespace

BundleChoice chooseBundle(const Kernel& kernel, const Flow& flow) {
  const Function& region = *flow.root().block->getParent();
  const uint64_t row = kernel.largestBlockSize(kernel.axes.lanes);
  const unsigned fittingLanes = std::min<uint64_t>(kernel.target.vectorBits / 32, PowerOf2Ceil(row));
  const Bundle natural{.lanes = std::max(fittingLanes, fewestLanes(kernel))};
  if (const char* reason = kernel.hasSubGroupsInLanes ? nullptr : whyNotVectorize(kernel, flow, natural.lanes)) {
    return {.whyScalar = reason};
  }
  if (isWarpSynchronous(region)) {
    return {{.lanes = std::max(kWarp, natural.lanes)}};
  }
  if (!kernel.hasFullEffort()) {
    return {natural};
  }

  const bool mayGuess = kernel.may(Optimisation::Guesses);
  if (const std::optional<BundleSize>& forced = kernel.variant.options.bundle) {
    return {{std::max((*forced)[0], fewestLanes(kernel)), (*forced)[1], (*forced)[2],
             mayGuess ? Guessing::Groups : Guessing::Nothing}};
  }

  Estimates estimates(kernel, flow);
  Bundle best = natural;
  double bestTime = std::numeric_limits<double>::infinity();
  for (Bundle bundle : listCandidates(kernel, region, natural.lanes)) {
    for (const Guessing guessing : {Guessing::Ranges, Guessing::Groups}) {
      bundle.guessing = mayGuess ? guessing : Guessing::Nothing;
      const bool isSquarer = bundle.items() == best.items() && bundle.rows > best.rows && !flow.loops().empty();
      if (const double time = estimates.cyclesPerItem(bundle);
          time < bestTime * (isSquarer ? kSlightGain : kClearGain)) {
        best = bundle;
        bestTime = time;
      }
    }
  }
  if (!kernel.hasSubGroupsInLanes && estimates.scalarCycles(natural) < bestTime * kClearGain) {
    return {.whyScalar = "its gathers, scatters and atomics would cost more than vectors save"};
  }
  return {best};
}

}  // namespace weft::compiler
