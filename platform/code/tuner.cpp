#include "platform/code/tuner.h"

#include <mutex>

#include "platform/code/disk_cache.h"
#include "platform/code/executable.h"
#include "platform/reporting/log.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

/// Tuning takes at most one part in so many of a variant's running time.
constexpr int kPartsOfRunTime = 20;

/// A trial waits for every kernel that is still in a quick variant.
const auto kCold = std::make_shared<const std::atomic<Clock::rep>>(0);

compiler::Variant following(compiler::Variant variant, const std::string& schedule) {
  variant.options.schedule = compiler::Schedule::parse(schedule);
  return variant;
}

}  // namespace

Tuner::Tuner(Executable& executable, const compiler::KernelSignature& signature, compiler::Variant variant)
    : executable_(executable),
      signature_(signature),
      variant_(std::move(variant)),
      alternatives_(compiler::alternativeSchedules(variant_)),
      progress_(recallTuning(executable.digest(), signature, variant_)) {
  const Clock::time_point start = Clock::now();
  const std::string code = executable_.generateCode(signature_, following(variant_, progress_.schedule));
  compileTime_ = std::max(Clock::now() - start, 2 * kLeastCompileTime);
  triedCode_.insert(digestOf(code));
  first_ = executable_.load(code);
  champion_ = first_.get();
  // The time of such a kernel is that of the others that it waits for.
  if (!first_->mayWaitForOthers) {
    awaitNextTrial();
  }
}

void Tuner::awaitNextTrial() {
  if (progress_.tried < alternatives_.size()) {
    nextTrial_ = ((spent_ + compileTime_) * kPartsOfRunTime).count();
  }
}

void Tuner::noteTime(Clock::duration time) {
  Clock::rep due = nextTrial_.load(std::memory_order_relaxed);
  if (due == kNever || runTime_.fetch_add(time.count(), std::memory_order_relaxed) < due ||
      !nextTrial_.compare_exchange_strong(due, kNever)) {
    return;
  }
  executable_.improveInBackground([this] { prepareTrial(); }, kCold);
}

void Tuner::prepareTrial() {
  const Clock::time_point start = Clock::now();
  onTrial_ = compiler::Schedule::parse(progress_.schedule + " " + alternatives_.at(progress_.tried)).text();
  const std::string code = executable_.generateCode(signature_, following(variant_, onTrial_));
  spent_ += Clock::now() - start;
  if (!triedCode_.insert(digestOf(code)).second) {
    finishTrial(false);
    return;
  }
  challengers_.push_back(executable_.load(code));
  const std::lock_guard lock(mutex_);
  contest_ = {};
  challenger_ = challengers_.back().get();
}

Tuner::Turn Tuner::nextTurn() {
  if (challenger_.load(std::memory_order_relaxed) == nullptr) {
    return {champion_};
  }
  const std::lock_guard lock(mutex_);
  const Contest::Side side = challenger_ == nullptr ? Contest::kChampion : contest_.draw();
  return {side == Contest::kChampion ? champion_.load() : challenger_.load(), side, challenger_};
}

void Tuner::record(const Turn& turn, uint64_t workItems, Clock::duration time) {
  std::unique_lock lock(mutex_);
  if (turn.challenger == nullptr || turn.challenger != challenger_) {
    return;
  }
  contest_.record(*turn.side, workItems, time);
  if (contest_.verdict() == Contest::Verdict::Open) {
    return;
  }
  const bool isBetter = contest_.verdict() == Contest::Verdict::Replace;
  champion_ = isBetter ? turn.challenger : champion_.load();
  challenger_ = nullptr;
  spent_ += std::chrono::duration_cast<Clock::duration>(contest_.loss());
  lock.unlock();
  executable_.improveInBackground([this, isBetter] { finishTrial(isBetter); }, kCold);
}

void Tuner::finishTrial(bool isBetter) {
  progress_ = {isBetter ? onTrial_ : progress_.schedule, progress_.tried + 1};
  rememberTuning(executable_.digest(), signature_, variant_, progress_);
  if (settings().log.builds) {
    log((isBetter ? "kept " : "dropped ") + onTrial_ + " for " + signature_.name);
  }
  awaitNextTrial();
}

Size3 Tuner::tileStep() const {
  Size3 step = champion_.load()->tileStep;
  if (const compiler::NativeKernel* challenger = challenger_) {
    std::ranges::transform(step, challenger->tileStep, step.begin(), std::ranges::max);
  }
  return step;
}

}  // namespace weft::platform
