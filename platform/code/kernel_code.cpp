#include "platform/code/kernel_code.h"

#include <thread>
#include "executors/system/per_process.h"
#include "platform/code/compiling.h"
#include "platform/code/executable.h"
#include "platform/code/search_watch.h"
#include "platform/platform.h"
#include "platform/reporting/log.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

using namespace std::chrono_literals;
using Depth = Assumptions::Depth;
using Effort = compiler::Variant::Effort;

/// Most kernels see only one local size and one image format. Code for any is slower, and for every format takes
/// several times as long to compile.
constexpr unsigned kQuickVariantsOnShape = 2;
constexpr unsigned kQuickVariantsOnFormats = 4;

/// Code for an argument's contents is compiled again in every process, so they must have lasted for several compiles.
constexpr unsigned kMostVariantsOnContents = 3;
constexpr unsigned kCompilesBeforeContents = 4;
/// Contents that have changed so often without ever lasting are not worth reading at each launch.
constexpr unsigned kMostContentChanges = 1000;

/// In operations. No smaller program is likely to hold such a kernel, so it is spared the time of an estimate.
constexpr uint64_t kLargeKernel = 4000;
constexpr size_t kLargeProgramBytes = size_t{128} << 10;

/// Few launches with less than this run for long, so they are spared the time of an estimate.
constexpr uint64_t kManyItemsPerWorker = 1 << 14;

/// Whether a worker would take at least about half as long over its share as a compile does.
bool rivalsACompile(const compiler::Work& work, uint64_t itemsPerWorker) {
  // In the time that it takes to compile one operation a worker runs twice this many, and any compile takes as long as
  // so many operations do.
  constexpr double kRunsPerCompile = 1 << 18;
  constexpr double kLeastOperations = 400;
  return static_cast<double>(work.perItem) * itemsPerWorker >= (work.inCode + kLeastOperations) * kRunsPerCompile;
}

bool mayTune(const compiler::Variant& variant) {
  return settings().tunes && settings().specialize == Settings::Specialize::Background &&
         variant.effort == Effort::Full && variant.form == compiler::Variant::Form::Tile && variant.options.vectorize &&
         variant.options.schedule == compiler::Schedule() && variant.options.disabled.empty();
}

}  // namespace

uint64_t KernelCode::ownLocalBytes(const Facts& facts) {
  const Variant* any = newestFull();
  return (any != nullptr ? *any : quickFor(facts)).native->localBytes;
}

const KernelCode::Variant& KernelCode::select(const Facts& facts, uint64_t itemsPerWorker,
                                              std::span<const Ref<Memory>> buffers) {
  if (purposeOf(signature_) == compiler::Variant::Purpose::Debug) {
    return findOrCompile(full_, facts, Depth::Cheap);  // There is nothing better to wait for.
  }
  if (settings().specialize == Settings::Specialize::Eager) {
    return findOrCompile(full_, facts, Depth::Values);
  }
  std::unique_lock lock(mutex_);
  const bool isNew = history_.observe(facts);
  const uint64_t launches = history_.launches();
  const bool hasLesson = !remembered_.empty();
  if (launches == 1 && !hasLesson && !recipes_.empty()) {
    history_.compareWith(recipes_.back());  // `resume` has taken up the only one.
  }
  lock.unlock();
  const Variant* full = findFull(facts);
  // Launches that stay quick do not ask the disk each time.
  if (full == nullptr && hasLesson && (isNew || std::has_single_bit(launches))) {
    full = loadRemembered(facts);
  }
  if (launches == 1 && settings().specialize == Settings::Specialize::Background) {
    std::vector<uint64_t> numbers;
    std::ranges::transform(buffers, std::back_inserter(numbers),
                           [](const Ref<Memory>& each) { return each->serialNumber(); });
    const bool isCandidate = continuesSearch(executable_.digest(), signature_.name, std::move(numbers));
    if (full == nullptr) {
      prepareFirstLaunch(facts, isCandidate || isLong(facts, itemsPerWorker));
      full = findFull(facts);
    }
  }
  return full != nullptr ? *full : quickFor(facts);
}

const KernelCode::Variant& KernelCode::quickFor(const Facts& facts) {
  if (const Variant* found = find(quick_, facts)) {
    return *found;
  }
  unsigned count = 0;
  for (const Variant* variant = quick_.load(std::memory_order_acquire); variant != nullptr; variant = variant->older) {
    ++count;
  }
  return findOrCompile(quick_, facts,
                       count < kQuickVariantsOnShape     ? (isLarge(facts) ? Depth::Distinctness : Depth::Shape)
                       : count < kQuickVariantsOnFormats ? Depth::Formats
                                                         : Depth::Cheap);
}

const KernelCode::Variant* KernelCode::find(const List& list, const Facts& facts) {
  // The oldest that fits, since later ones tend to assume less.
  const Variant* oldest = nullptr;
  for (const Variant* variant = list.load(std::memory_order_acquire); variant != nullptr; variant = variant->older) {
    oldest = variant->assumptions.holdFor(facts) ? variant : oldest;
  }
  return oldest;
}

const KernelCode::Variant& KernelCode::findOrCompile(List& list, const Facts& facts, Depth depth) {
  if (const Variant* found = find(list, facts)) {
    return *found;
  }
  const Compiling compiling;
  const std::lock_guard lock(waitedForCompile_);
  if (const Variant* found = find(list, facts)) {
    return *found;
  }
  const Clock::time_point start = Clock::now();
  const Variant& variant = compile(list, Assumptions(signature_, facts, depth));
  compileTime_ = Clock::now() - start;
  return variant;
}

compiler::Variant KernelCode::variantFor(Effort effort, const Assumptions& assumptions) const {
  const executors::Executor& executor = executorFor(signature_);
  return {.form = executor.form(),
          .effort = effort,
          .facts = assumptions.unpacked(),
          .options = settings().code,
          .takesTurns = &executor == &executors::fiberExecutor(),
          .purpose = purposeOf(signature_)};
}

const KernelCode::Variant& KernelCode::compile(List& list, const Assumptions& assumptions) {
  const bool isFull = &list != &quick_;
  const compiler::Variant wanted = variantFor(isFull ? Effort::Full : Effort::Quick, assumptions);
  auto tuner = mayTune(wanted) ? std::make_unique<Tuner>(executable_, signature_, wanted) : nullptr;
  auto native = tuner ? tuner->first() : executable_.load(executable_.generateCode(signature_, wanted));
  Variant variant{assumptions, std::move(native), isFull, std::move(tuner)};
  const std::lock_guard lock(mutex_);
  variant.older = list;
  list = &variants_.emplace_back(std::move(variant));
  return variants_.back();
}

void KernelCode::noteQuickTime(Clock::duration time, unsigned threads, const Facts& facts) try {
  lost_.fetch_add(time.count() / threads, std::memory_order_relaxed);
  news_.fetch_add(time.count(), std::memory_order_relaxed);
  const Clock::duration total(quickTime_->fetch_add(time.count(), std::memory_order_relaxed) + time.count());
  if (total >= std::max(compileTime_.load(), kLeastCompileTime) &&
      settings().specialize == Settings::Specialize::Background && specializingIn_ != executors::processGeneration() &&
      findFull(facts) == nullptr && want(facts)) {
    executable_.improveInBackground([this] { compileWanted(); }, quickTime_);
  }
} catch (const std::bad_alloc&) {
  specializations_ = kMostVariants;
}

bool KernelCode::caresForContents() const {
  return purposeOf(signature_) == compiler::Variant::Purpose::Run && contentChanges_ < kMostContentChanges;
}

const KernelCode::Variant* KernelCode::findForContents(const Facts& facts) try {
  const bool compiles =
      settings().specialize == Settings::Specialize::Eager && purposeOf(signature_) == compiler::Variant::Purpose::Run;
  return compiles ? &findOrCompile(onContents_, facts, Depth::Contents) : find(onContents_, facts);
} catch (const std::bad_alloc&) {
  return nullptr;
}

void KernelCode::noteContents(Clock::duration time, const Facts& facts) try {
  if (variantsOnContents_ >= kMostVariantsOnContents || purposeOf(signature_) != compiler::Variant::Purpose::Run) {
    return;
  }
  std::unique_lock lock(mutex_);
  if (facts.contents == lastContents_) {
    timeOnLastContents_ += time;
  } else {
    contentChanges_ += onContents_ == nullptr ? 1 : 0;
    timeOnLastContents_ = {};
    lastContents_ = facts.contents;
  }
  if (timeOnLastContents_ < kCompilesBeforeContents * std::max(compileTime_.load(), kLeastCompileTime)) {
    return;
  }
  // No more is asked for until the contents change.
  timeOnLastContents_ = Clock::duration::min();
  ++variantsOnContents_;
  const Assumptions assumptions(signature_, facts, Depth::Contents, history_.isUnsteady());
  lock.unlock();
  executable_.improveInBackground([this, assumptions] { compile(onContents_, assumptions); }, quickTime_);
} catch (const std::bad_alloc&) {
  variantsOnContents_ = kMostVariantsOnContents;
}

std::optional<compiler::Work> KernelCode::estimateWork(const Facts& facts) try {
  const Compiling compiling;
  // It knows no values, so that one estimate in the disk cache serves every run.
  return executable_.estimateWork(signature_, variantFor(Effort::Quick, Assumptions(signature_, facts, Depth::Cheap)));
} catch (const std::exception&) {
  return std::nullopt;  // The quick variant may be in the cache, and otherwise meets the same fault and reports it.
}

/// A quick variant would only be compiled to be replaced, and the compile would take a core from the launch.
bool KernelCode::isLong(const Facts& facts, uint64_t itemsPerWorker) {
  return itemsPerWorker >= kManyItemsPerWorker && quick_ == nullptr &&
         rivalsACompile(estimateWork(facts).value_or(compiler::Work()), itemsPerWorker);
}

/// Another local size would then cost another long compile.
bool KernelCode::isLarge(const Facts& facts) {
  return executable_.programBytes() >= kLargeProgramBytes &&
         estimateWork(facts).value_or(compiler::Work()).inCode >= kLargeKernel;
}

std::optional<Clock::duration> KernelCode::expectedTime(uint64_t workItems) const {
  Picoseconds::rep total = 0;
  const Picoseconds each = timePerItem_.load(std::memory_order_relaxed);
  if (each == Picoseconds::max()) {
    return std::nullopt;
  }
  return std::chrono::duration_cast<Clock::duration>(
      __builtin_mul_overflow(each.count(), workItems, &total) ? Picoseconds::max() : Picoseconds(total));
}

bool KernelCode::isDueForTiming() {
  const unsigned count = (sinceTiming_.load(std::memory_order_relaxed) + 1) % 8;
  sinceTiming_.store(count, std::memory_order_relaxed);
  return count == 0;
}

void KernelCode::noteLaunch(uint64_t workItems, Clock::duration time) {
  timePerItem_.store(Picoseconds(time) / workItems + Picoseconds(1), std::memory_order_relaxed);
}

}  // namespace weft::platform
