#include "compiler/schedule/choose_bundles.h"

#include "compiler/analysis/bundle.h"
#include "compiler/analysis/guesses.h"
#include "compiler/analysis/obstacles.h"
#include "compiler/analysis/sub_group_runs.h"
#include "compiler/cost/bundle_time.h"
#include "compiler/cost/tuning.h"
#include "compiler/cost/wide_vectors.h"
#include "compiler/ir/subroutines.h"
#include "compiler/lower/keep_warps_in_step.h"

namespace weft::compiler {

using namespace llvm;

namespace {

/// The lanes of a row have one bit each in a word.
constexpr unsigned kLongestSpan = 64;

/// Whether tiles are cut into pieces of `size` along `axis` with little left over.
bool divides(const Kernel& kernel, unsigned axis, unsigned size) {
  const uint64_t largest = kernel.largestTileSize(axis);
  if (!kernel.mergesGroups() && !kernel.facts().localSize) {
    return size <= (axis == kernel.axes().lanes ? tuning::kUsualRow : 1);
  }
  return largest % size == 0 || largest >= tuning::kManyBundles * size;
}

/// The lanes that must be in one vector, or 1.
unsigned convergentLanes(const Kernel& kernel, const Function& region) {
  return std::max(kernel.hasSubGroupsInLanes() ? kernel.signature.subGroupSize : 1,
                  isWarpSynchronous(region) ? kWarp : 1);
}

/// How many copies of each region the size budget has room for.
uint64_t copiesWithinBudget(uint64_t kernelSize) { return std::max<uint64_t>(1, tuning::kSizeBudget / kernelSize); }

/// Smallest first.
SmallVector<Bundle> listCandidates(const Kernel& kernel, const Function& region, unsigned naturalLanes,
                                   uint64_t kernelSize) {
  SmallVector<Bundle> candidates;
  const unsigned fewestLanes = std::max(convergentLanes(kernel, region), 2U);
  // A subroutine takes one vector at a time.
  const bool mayCopy = kernel.may(kCopies) && kernel.hasFullEffort() && none_of(instructions(region), callsSubroutine);
  const unsigned mostVectors = mayCopy ? std::min<uint64_t>(tuning::kMostVectors, copiesWithinBudget(kernelSize)) : 1;
  const Axes axes = kernel.axesOf(region);
  const bool mayHaveRows = kernel.may(kRows) && usesIdAlong(*kernel.body, axes.rows);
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
        const Bundle bundle{
            .lanes = lanes, .columns = vectors / rows, .rows = rows, .remainderLanes = naturalLanes, .axes = axes};
        if (lanes >= fewestLanes && bundle.span() <= kLongestSpan &&
            vectors * divideCeil(lanes, naturalLanes) * region.getInstructionCount() <= tuning::kLargestBundle &&
            (lanes <= naturalLanes || (hasNarrowValues && mayCopy)) && (2 * lanes >= naturalLanes || hasWholeVectors) &&
            bundle.items() * kernel.slotArrays.bytesPerItem() <= tuning::kMostPrivateBytesPerBundle &&
            divides(kernel, axes.lanes, bundle.span()) && divides(kernel, axes.rows, rows)) {
          candidates.push_back(bundle);
        }
      }
    }
  }
  return candidates;
}

class Estimates {
 public:
  Estimates(const Kernel& kernel, Analyses& analyses, Function& region)
      : kernel_(kernel), analyses_(analyses), region_(region) {}

  double cyclesPerItem(const Bundle& bundle) {
    const Shapes& shapes = shapesOf(bundle);
    auto shareFailing = [&](Stride Shape::* stride, unsigned axis, unsigned length) {
      const uint64_t size = kernel_.facts().localSize ? kernel_.largestTileSize(axis) : length;
      return length == 1 ? 0 : static_cast<double>(countBoundsWithinGroups(shapes, stride)) * length / size;
    };
    const double failing = std::min(1.0, shareFailing(&Shape::lanes, bundle.axes.lanes, bundle.span()) +
                                             shareFailing(&Shape::rows, bundle.axes.rows, bundle.rows));
    const double whole = estimateCycles(shapes, bundle, kernel_.target) / bundle.items();
    return failing == 0 ? whole
                        : (1 - failing) * whole + failing * tuning::kStartingOver * cyclesPerItem(bundle.remainder());
  }

  /// Long code is long to wait for, and does not fit the cache of decoded instructions.
  double penaltyForLength(const Bundle& bundle) {
    return 1 + std::max(0.0, estimateSize(shapesOf(bundle), bundle, kernel_.target) - tuning::kShortCode) /
                   tuning::kDoublingCode;
  }

  double scalarCycles(const Bundle& vector) { return estimateScalarCycles(shapesOf(vector)); }

 private:
  const Shapes& shapesOf(const Bundle& bundle) { return analyses_.shapes(region_, bundle.extent()); }

  const Kernel& kernel_;
  Analyses& analyses_;
  Function& region_;
};

struct Choice {
  Bundle bundle;
  const char* whyScalar = nullptr;
};

/// Chooses for one region.
class Chooser {
 public:
  Chooser(const Kernel& kernel, Analyses& analyses, unsigned index, uint64_t kernelSize)
      : kernel_(kernel),
        kernelSize_(kernelSize),
        analyses_(analyses),
        number_(index + 1),
        region_(*kernel.regions.list[index].function),
        axes_(kernel.axesOf(region_)),
        convergentLanes_(convergentLanes(kernel, region_)) {
    const uint64_t row = PowerOf2Ceil(kernel.largestTileSize(axes_.lanes));
    naturalLanes_ = std::max<uint64_t>({std::min<uint64_t>(kernel.target.vectorBits / 32, row), convergentLanes_, 2});
  }

  Choice choose() const {
    if (const char* reason = whyNoVectors()) {
      return {.whyScalar = reason};
    }
    Choice choice = given(&RegionSchedule::bundle) ? follow(*given(&RegionSchedule::bundle)) : findBest();
    Bundle& bundle = choice.bundle;
    bundle.axes = axes_;
    bundle.guessing =
        kernel_.may(kGuesses) ? given(&RegionSchedule::guesses).value_or(bundle.guessing) : Guessing::Nothing;
    const unsigned remainder = given(&RegionSchedule::remainder).value_or(bundle.remainderLanes);
    bundle.remainderLanes = std::min(std::max({remainder, convergentLanes_, 2U}), bundle.lanes);
    return choice;
  }

 private:
  template <typename Value>
  std::optional<Value> given(std::optional<Value> RegionSchedule::* field) const {
    return lookUp(kernel_.given().regions, number_, field);
  }

  bool mayBeScalar() const { return convergentLanes_ == 1; }

  const char* whyNoVectors() const {
    if (!kernel_.isVectorized()) {
      return "vectorizing is switched off";
    }
    if (mayBeScalar() && kernel_.largestTileSize(axes_.lanes) == 1) {
      return "a group is one work-item wide";
    }
    if (mayBeScalar() && naturalLanes_ * kernel_.slotArrays.bytesPerItem() > tuning::kMostPrivateBytesPerBundle) {
      return "each work-item has too much private memory";
    }
    if (mayBeScalar() && !kernel_.hasFullEffort() &&
        (kernelSize_ > tuning::kLargestQuickVectors || region_.size() > tuning::kMostQuickBlocks)) {
      return "so large a kernel is compiled sooner that way";
    }
    return findObstacle(analyses_.shapes(region_, Bundle{.lanes = naturalLanes_, .rows = 2, .axes = axes_}.extent()));
  }

  Choice follow(const BundleSize& size) const {
    const unsigned lanes = std::max(size[0], convergentLanes_);
    if (lanes == 1) {
      return {.whyScalar = "the schedule says so"};
    }
    return {{lanes, std::min(size[1], kLongestSpan / lanes), size[2], Guessing::Groups}};
  }

  Choice findBest() const {
    const Bundle natural{.lanes = naturalLanes_, .axes = axes_};
    if (mayBeScalar() && fillsRegistersAlone(region_, kernel_)) {
      return {.whyScalar = "its own vectors fill the registers"};
    }
    if (!mayBeScalar() &&
        readsRunForEachSubGroup(analyses_.shapes(region_, Extent::oneVector(kernel_)), convergentLanes_)) {
      return {{.lanes = convergentLanes_, .guessing = kernel_.hasFullEffort() ? Guessing::Groups : Guessing::Nothing}};
    }
    if (!kernel_.isThorough() || isWarpSynchronous(region_)) {
      return {natural};
    }
    Estimates estimates(kernel_, analyses_, region_);
    const bool hasLoops = !analyses_.flow(region_).loops().empty();
    const bool mayGuess = kernel_.may(kGuesses) && kernel_.hasFullEffort();
    const auto guessings = mayGuess ? SmallVector{Guessing::Ranges, Guessing::Groups} : SmallVector{Guessing::Nothing};
    Bundle best = natural;
    double bestTime = std::numeric_limits<double>::infinity();
    for (Bundle bundle : listCandidates(kernel_, region_, naturalLanes_, kernelSize_)) {
      for (const Guessing guessing : guessings) {
        bundle.guessing = guessing;
        const bool isSquarer = bundle.items() == best.items() && bundle.rows > best.rows && hasLoops;
        if (const double time = estimates.cyclesPerItem(bundle) * estimates.penaltyForLength(bundle);
            time < bestTime * (isSquarer ? tuning::kSlightGain : tuning::kClearGain)) {
          best = bundle;
          bestTime = time;
        }
      }
    }
    if (mayBeScalar() &&
        estimates.scalarCycles(natural) < bestTime / estimates.penaltyForLength(best) * tuning::kClearGain) {
      return {.whyScalar = "its gathers, scatters and atomics would cost more than vectors save"};
    }
    return {best};
  }

  const Kernel& kernel_;
  uint64_t kernelSize_;
  Analyses& analyses_;
  unsigned number_;
  Function& region_;
  Axes axes_;
  unsigned convergentLanes_;
  unsigned naturalLanes_;
};

void decideForVectors(Kernel& kernel, std::optional<unsigned> RegionSchedule::* field, unsigned preferred) {
  for (auto& [number, region] : kernel.schedule.regions) {
    if (!Bundle::of(kernel, number - 1).isScalar()) {
      region.*field = lookUp(kernel.given().regions, number, field).value_or(preferred);
    }
  }
}

}  // namespace

Changed chooseBundles(Kernel& kernel, Analyses& analyses) {
  std::vector<Region>& regions = kernel.regions.list;
  const bool areMany =
      regions.size() > (kernel.hasFullEffort() ? tuning::kMostRegionsInline : tuning::kMostQuickRegionsInline);
  const uint64_t size = kernel.size();
  for (const auto& [index, region] : enumerate(regions)) {
    const auto [bundle, whyScalar] = Chooser(kernel, analyses, index, size).choose();
    RegionSchedule& decided = kernel.schedule.regions[index + 1];
    decided.bundle = {bundle.lanes, bundle.columns, bundle.rows};
    decided.isCalled = lookUp(kernel.given().regions, index + 1, &RegionSchedule::isCalled).value_or(areMany);
    if (!bundle.isScalar()) {
      decided.remainder = bundle.remainderLanes;
      decided.guesses = bundle.guessing;
    }
    region.whyScalar = whyScalar;
  }
  return Changed::Nothing;
}

void chooseSkipping(Kernel& kernel) { decideForVectors(kernel, &RegionSchedule::skip, tuning::kWorthSkipping); }

void chooseUnmaskedCopies(Kernel& kernel) {
  const uint64_t share = copiesWithinBudget(kernel.size()) == 1 ? 0 : tuning::kSizeBudget / kernel.regions.list.size();
  decideForVectors(kernel, &RegionSchedule::unmasked, std::min<uint64_t>(tuning::kUnmaskedBudget, share));
}

}  // namespace weft::compiler
