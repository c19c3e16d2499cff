#pragma once

// Every number that steers a decision, with its reason. No result rests on any of them. The price of each instruction
// is in prices.cpp, and `weft-prices` measures it.

#include <array>
#include <cstddef>
#include <cstdint>

namespace weft::compiler::tuning {

// --- A core, as most of either architecture are

inline constexpr double kOperationsPerCycle = 3;
/// A lone work-item's operations mostly wait for each other.
inline constexpr double kScalarOperationsPerCycle = 2;
/// How many operations a core looks ahead to find some that are ready.
inline constexpr double kLookAhead = 64;
/// A branch on data, with its share of mispredictions.
inline constexpr double kDivergentBranchCycles = 2;

/// The vector registers that go to constants, broadcasts and masks.
inline constexpr unsigned kScratchRegisters = 2;
/// In operations. A reload is mostly a memory operand of the instruction that needs it.
inline constexpr double kReload = 0.7;
inline constexpr double kSpill = 1.5;
inline constexpr double kMaskFromScalar = 3;

// --- Its nearest cache

inline constexpr int64_t kLineBytes = 64;
inline constexpr unsigned kCacheWays = 8;
/// Lines that are a multiple of this apart compete for the ways of one set.
inline constexpr int64_t kWayBytes = 4096;
/// Lanes that are a multiple of this apart fall into two sets at most, and their access takes so many times as long.
inline constexpr int64_t kConflictingStride = kWayBytes / 2;
inline constexpr double kConflictCost = 3;
/// With twice as many lines the next cache runs out of ways too.
inline constexpr double kOuterConflictCost = 1.3;
/// From this distance on, a prefetcher no longer follows and each access needs a cache line of its own.
inline constexpr uint64_t kFarBytes = 256;

// --- What a kernel probably does

/// Of a loop whose length is unknown. One that is known to be no longer is short.
inline constexpr unsigned kUsualTrips = 32;
/// No loop counts for more, so that the code around it still has a say.
inline constexpr unsigned kMostWeightedTrips = 8 * kUsualTrips;
/// A larger bound on a loop's length comes from the range of a type, and says nothing.
inline constexpr unsigned kLargestTellingBound = 1 << 20;
/// Of a group whose size is unknown.
inline constexpr unsigned kUsualRow = 16;
/// The work-items that take one side of a divergent branch.
inline constexpr double kShareTakingPart = 0.6;
/// For each doubling of the bundle, this much more of divergent code runs for lanes that do not need it.
inline constexpr double kWastePerDoubling = 0.08;
/// Work-items in a square take more nearly the same way through a loop than as many in a line.
inline constexpr double kRowShare = 0.25;
/// A branch with such weights against it leads to a built-in's rare case.
inline constexpr uint64_t kLongOdds = 100;
/// A remainder by less than this wraps in too many bundles for a bound on it to be guessed.
inline constexpr uint64_t kFarPeriod = 256;
/// A stride that breaks more often than this is no use to a vector.
inline constexpr uint64_t kShortestPeriod = 4;

// --- The size of a variant, in instructions before it is widened

/// Inlining makes no more of a kernel than this, if calls can stay instead.
inline constexpr unsigned kMostInlined = 24'000;
inline constexpr unsigned kMostInlinedQuickly = 8'000;
/// What the further copies of a function may add, in the order in which they are tried, and if it is `noinline`.
inline constexpr std::array<uint64_t, 5> kInliningGrowths = {UINT64_MAX, 16'000, 4'000, 1'000, 250};
inline constexpr uint64_t kNoinlineGrowth = 1'000;
/// A call costs about as much as a smaller function.
inline constexpr uint64_t kSmallestSubroutine = 32;
/// Up to this, a quick variant gets all the optimisations that add little code.
inline constexpr uint64_t kSmallKernel = 1'500;
/// Unrolling and the copies in bundles stop where they have made this much of the whole kernel.
inline constexpr uint64_t kSizeBudget = 16'000;
/// Vector code takes several times as long to compile, so beyond this a quick variant is scalar.
inline constexpr uint64_t kLargestQuickVectors = 30'000;
/// Likewise for a region of so many blocks, since each mask lives across all that its branch encloses.
inline constexpr size_t kMostQuickBlocks = 800;

// --- Tiles and axes

/// A narrower group fills too little of a vector to be run alone.
inline constexpr uint64_t kNarrowGroup = 8;
/// Rows make up for an axis that fills only half of a wide vector.
inline constexpr unsigned kEnoughLanes = 8;
/// Kernels are written for lanes along x, so another axis must cost no more than this share of it.
inline constexpr double kOtherAxisGain = 0.8;
/// Likewise for one region. The share is smaller, since a bundle with rows could have transposed in registers instead.
inline constexpr double kTurningGain = 0.6;
/// A sub-group that needs more registers for each value takes seconds to compile, and mostly spills.
inline constexpr unsigned kMostRegistersPerSubGroup = 8;

// --- Unrolling, in instructions of the unrolled loop

/// Such a loop spends a good part of its time on counting.
inline constexpr uint64_t kShortLoop = 64;
/// A loop over one row of a window has no more iterations. It is worth more code if this share of each then leaves the
/// loop around it, as clamped coordinates and the values of a template do.
inline constexpr uint64_t kWidestWindow = 7;
inline constexpr double kHoistableShare = 0.125;
inline constexpr uint64_t kLoopOverWindow = 400;
/// Unrolling makes an array into values, which is worth much code.
inline constexpr uint64_t kLoopOverArray = 2400;
/// In bytes. Beyond this an array's elements would be spilled as fast as they were made into values.
inline constexpr uint64_t kLargestArrayInRegisters = 512;
/// The same for one that lives through a divergent loop, where each element is also copied and blended.
inline constexpr uint64_t kLargestCarriedArray = 128;
/// More sums than this in one loop are an array that has been taken apart.
inline constexpr size_t kManySums = 16;
/// Unrolling an outer loop may give the loops in it a constant length.
inline constexpr unsigned kUnrollingRounds = 3;

/// A loop along a row is unrolled until each lane takes this much at once, within the two limits below.
inline constexpr unsigned kRowBytesPerIteration = 32;
inline constexpr unsigned kMostRowWalkCopies = 16;
inline constexpr unsigned kLargestRowWalk = 320;

// --- Flattening a nest of loops

/// With fewer rounds of the outer loop, the lanes' long and short inner loops do not even out.
inline constexpr unsigned kFewestFlattenedRounds = 4;
/// What each iteration pays for the masks and blends of the outer loop.
inline constexpr double kFlatteningOperations = 8;
/// That and the outer loop's own code may be this share of the inner one's, which is less than lanes usually idle.
inline constexpr double kMostAroundFlattened = 0.3;

// --- Keeping what a loop gathers

/// For each load and work-item. A bundle's copies should stay in the nearest cache.
inline constexpr uint64_t kMostKeptBytes = 512;
inline constexpr size_t kMostKeptLoads = 4;

// --- Traversals

/// Lanes that are at one node go on alone if they are one in so many, since gathering nodes is that much slower.
inline constexpr unsigned kAgreeingShare = 5;
/// That is a mean. It may be missed for so many steps that were saved up, and is tried again after so many good ones.
inline constexpr int64_t kStepsOfCredit = 256;
inline constexpr int64_t kStepsOfDebt = 8;
/// In bytes, with all that is read through it. Less is gathered about as quickly as the lanes are chosen.
inline constexpr uint64_t kSmallestNode = 32;

// --- Strips and prefetches

/// The usual number of iterations between barriers. Each is a stream for the CPU's prefetcher to follow.
inline constexpr unsigned kStreamingStrip = 8;
/// For a loop that also gathers, since the prefetcher then keeps up with fewer streams.
inline constexpr unsigned kGatheringStrip = 4;
/// Each barrier costs a load and a store of all that the loop carries, which tells most where rows share their loads
/// and the loop is quick.
inline constexpr unsigned kSharedStrip = 32;
/// The arrays that hold a tile's values between strips should stay in the nearer caches.
inline constexpr std::array<unsigned, 3> kStreamingTile = {4096, 1, 1};
inline constexpr std::array<unsigned, 3> kSharedTile = {256, 32, 1};
/// Each adds regions, and where work-items may diverge the time to compile those grows with their square.
inline constexpr size_t kMostLoopsInStrips = 16;
/// So many rows stay in the cache from one walk down them to the next.
inline constexpr unsigned kFewRows = 64;

/// In bytes. The CPU follows a stream only to the end of a page, and starts slowly in the next.
inline constexpr int64_t kStreamLead = 2048;
/// A launch that touches less probably finds it in the cache.
inline constexpr uint64_t kBytesBeyondCache = 2 << 20;
/// A core has no buffers for more misses at once.
inline constexpr size_t kMostStreams = 24;
/// With so much between accesses, the CPU does not get to the next ones in time by itself.
inline constexpr size_t kInstructionsPerAccess = 16;

// --- Regions

/// In instructions. Up to this, what follows a loop costs less as a branch than as another pass over the tile.
inline constexpr size_t kSmallTail = 16;
/// A block that more regions can reach gets a barrier of its own, since each would hold a copy.
inline constexpr size_t kMostRegionsPerBlock = 4;
/// In operations. Recomputing an index is worth far more than its price, since one read from an array has no stride.
inline constexpr unsigned kMostToRecompute = 64;
/// Compile time grows faster than a function does, so beyond these each region is called.
inline constexpr size_t kMostRegionsInline = 72;
inline constexpr size_t kMostQuickRegionsInline = 12;

// --- Batches of running sums

/// A shorter chain gains too little from staying in a register.
inline constexpr unsigned kShortestChain = 3;
/// Each batch repeats what the sums of a loop share, so that may be no more than this share of their own work.
inline constexpr double kMostRepeatedShare = 0.25;
/// In instructions. From this size on, the spills that batches save pay for them even in the time to compile.
inline constexpr size_t kLargeRegion = 256;
/// Moving an operation renumbers its block, so the time to reorder one is quadratic.
inline constexpr size_t kLargestReorderedBlock = 4000;

// --- Bundles

/// A larger bundle takes longer to compile and leaves more over, so it has to be this much faster.
inline constexpr double kClearGain = 0.94;
/// A squarer one of the same size costs neither.
inline constexpr double kSlightGain = 0.98;
/// In machine instructions. Beyond the first, a bundle must be twice as fast for each further so many.
inline constexpr double kShortCode = 2'000;
inline constexpr double kDoublingCode = 16'000;
/// What each bundle pays to be started.
inline constexpr double kStartCycles = 2;
/// A failed guess costs its test, a mispredicted branch and what the bundle had done: so many times its work.
inline constexpr double kStartingOver = 2;
/// In one region. Each is a branch, and registers are allocated in time that grows with their square.
inline constexpr size_t kMostGuesses = 256;
/// With this many bundles in a row of a tile, what is left over hardly counts.
inline constexpr unsigned kManyBundles = 8;
/// More would not fit the registers even with one value each in flight.
inline constexpr unsigned kMostVectors = 8;
/// A bundle's private arrays should stay in the second cache.
inline constexpr uint64_t kMostPrivateBytesPerBundle = 1 << 20;
/// In instructions of the region, counted once for each vector of the bundle. It bounds the time to compile.
inline constexpr uint64_t kLargestBundle = 5000;
/// The same for the unmasked copies of masked code.
inline constexpr unsigned kUnmaskedBudget = 6000;
/// Code of fewer operations than this is cheaper to run for no lane than to test for.
inline constexpr unsigned kWorthSkipping = 12;
/// A store under an empty mask may yet miss the cache, or take an assist from microcode.
inline constexpr double kIdleStore = 6;

// --- Accesses and OpenCL vectors

/// What it takes to widen a register of 16-bit results, against one operation saved for each that is done in 16 bits.
inline constexpr double kWideningOperations = 3;
/// In elements. Lanes that are no further apart are loaded with all that lies between them.
inline constexpr int64_t kWidestInterleaving = 4;
/// So few lanes are gathered as quickly as they are tested for being two runs.
inline constexpr unsigned kTooFewForTwoRuns = 4;
/// What each lane can load alone and hand to a cheap transposition.
inline constexpr int64_t kPieceBytes = 16;
/// What that costs, against a gather of one word.
inline constexpr double kGathersPerRecord = 1.5;
/// The shuffles that it takes to fill one register with a component.
inline constexpr double kShufflesPerRegister = 2.5;
/// The share of those that is saved on a vector of which only some components are used.
inline constexpr double kPartialVectorSaving = 0.3;
/// Code of so many operations, on vectors of so many components, fills the registers with one work-item.
inline constexpr size_t kLongVectorCode = 400;
inline constexpr unsigned kManyComponents = 8;
/// In bytes. LLVM vectorizes a work-item's own loop only if none of its accesses moves further in an iteration.
inline constexpr uint64_t kWidestStrideWithin = 64;
/// In instructions. LLVM's vectorizers take too long over more.
inline constexpr size_t kLargestRegionWithin = 4000;

// --- How far a search goes. These keep compile time linear, and lie above what kernels have been seen to need.

inline constexpr unsigned kHoistingRounds = 3;
inline constexpr unsigned kDeepestExpression = 8;
inline constexpr unsigned kDeepestAddress = 6;
inline constexpr unsigned kMostLinksOfSum = 256;
inline constexpr size_t kMostIndexTerms = 32;
inline constexpr unsigned kMostAddressOperations = 64;
inline constexpr size_t kMostOpenRuns = 64;
inline constexpr size_t kLongestRun = 64;

}  // namespace weft::compiler::tuning
