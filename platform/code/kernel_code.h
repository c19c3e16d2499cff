#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "compiler/native.h"
#include "executors/system/waiting.h"
#include "platform/code/facts.h"
#include "platform/code/ledger.h"
#include "platform/code/tuner.h"
#include "platform/memory/memory.h"

namespace weft::platform {

using executors::Clock;

class Executable;

/// The native variants of one kernel, which all `cl_kernel`s for it share.
///
/// The first launch waits for a quick variant that assumes next to nothing. Once the kernel has run for about as long
/// as that took, a full variant for the launch in hand compiles in the background. A first launch that is likely to
/// run so long waits for a full variant instead.
///
/// A short process may end before its compiles do, so it leaves a `Lesson`. The next starts them as soon as the program
/// is built, and a launch waits once the kernel has lost as long as the compile takes.
class KernelCode {
 public:
  struct Variant {
    Assumptions assumptions;
    std::shared_ptr<const compiler::NativeKernel> native;
    bool isFull = false;
    std::unique_ptr<Tuner> tuner;  ///< If there is one, it may have better code than `native`.
    const Variant* older = nullptr;
  };

  KernelCode(Executable& executable, const compiler::KernelSignature& signature)
      : executable_(executable), signature_(signature) {}

  Executable& executable() const { return executable_; }
  const compiler::KernelSignature& signature() const { return signature_; }

  /// The kernel's own share of the local arena. Of `facts`, only the cheap ones and the formats need be known yet.
  uint64_t ownLocalBytes(const Facts& facts);
  /// The best variant for a new launch, which is compiled if there is none.
  const Variant& select(const Facts& facts, uint64_t itemsPerWorker, std::span<const Ref<Memory>> buffers);

  /// Changes when a full variant is added.
  const Variant* newestFull() const { return full_.load(std::memory_order_acquire); }
  const Variant* findFull(const Facts& facts) const { return find(full_, facts); }
  /// Tells of time spent in a quick variant.
  /// `time` is that of all `threads` together.
  void noteQuickTime(Clock::duration time, unsigned threads, const Facts& facts);

  /// Whether there is, or may yet be, a variant that knows contents.
  bool caresForContents() const;
  /// A variant that also knows `facts.contents`, or null.
  const Variant* findForContents(const Facts& facts);
  /// Tells of a launch's contents, and of the time that it spent in a variant that did not know them.
  void noteContents(Clock::duration time, const Facts& facts);

  /// The time of all its threads together, judging by the last launch, if there has been one.
  std::optional<Clock::duration> expectedTime(uint64_t workItems) const;
  void noteLaunch(uint64_t workItems, Clock::duration time);
  /// True of about one call in eight.
  bool isDueForTiming();

  void learn(Lesson lesson);
  /// Starts the compile that the lesson says was left undone, if it has been earned.
  void resume();
  Lesson lesson();
  /// How much it would cost the next process not to hear what has happened since this was last called.
  Clock::duration takeNews() { return Clock::duration(news_.exchange(0)); }
  /// Returns how many of them were not in the disk cache.
  unsigned compileForCache(const std::vector<Recipe>& recipes);

 private:
  using Picoseconds = std::chrono::duration<uint64_t, std::pico>;
  using List = std::atomic<const Variant*>;

  static const Variant* find(const List& list, const Facts& facts);
  const Variant& findOrCompile(List& list, const Facts& facts, Assumptions::Depth depth);
  const Variant& quickFor(const Facts& facts);
  compiler::Variant variantFor(compiler::Variant::Effort effort, const Assumptions& assumptions) const;
  const Variant& compile(List& list, const Assumptions& assumptions);
  std::optional<compiler::Work> estimateWork(const Facts& facts);
  bool isLong(const Facts& facts, uint64_t itemsPerWorker);
  bool isLarge(const Facts& facts);

  // Which full variants to compile, and when, in this process and across processes: see specializing.cpp.
  const Variant* loadRemembered(const Facts& facts);
  /// Compiles a full variant if it `mustBeFull`, or waits a while for one that is overdue.
  void prepareFirstLaunch(const Facts& facts, bool mustBeFull);
  bool isCached(const Recipe& recipe) const;
  /// Needs `mutex_`.
  Recipe recipeFor(const Facts& facts) const;
  /// Returns whether it is now for the caller to have `compileWanted` called: no other variant is wanted yet.
  bool want(const Facts& facts);
  void compileWanted();

  Executable& executable_;
  const compiler::KernelSignature& signature_;

  List quick_ = nullptr;
  List full_ = nullptr;
  List onContents_ = nullptr;
  std::mutex waitedForCompile_;
  executors::BriefMutex mutex_;  ///< For all down to the atomics, and for adding to the lists.
  std::deque<Variant> variants_;
  FactHistory history_;
  std::string lastContents_;
  Clock::duration timeOnLastContents_{};
  std::vector<Recipe> recipes_;     ///< Of this process.
  std::vector<Recipe> remembered_;  ///< Of earlier ones, and not yet used in this.
  Clock::duration needed_{};
  std::optional<Recipe> wanted_;  ///< Until a thread starts on it.
  std::optional<Clock::time_point> compilingSince_;

  std::atomic<Clock::duration> compileTime_{};
  /// Since the last full variant: the time of all threads in quick ones, and `Lesson::lost`.
  const std::shared_ptr<std::atomic<Clock::rep>> quickTime_ = std::make_shared<std::atomic<Clock::rep>>(0);
  std::atomic<Clock::rep> lost_ = 0;
  std::atomic<Clock::rep> news_ = 0;
  std::atomic<unsigned> specializations_ = 0;
  std::atomic<unsigned> variantsOnContents_ = 0;
  std::atomic<unsigned> contentChanges_ = 0;
  /// The `processGeneration` in which a background compile is under way, if one is.
  std::atomic<unsigned> specializingIn_ = kNowhere;
  std::atomic<Picoseconds> timePerItem_ = Picoseconds::max();
  std::atomic<unsigned> sinceTiming_ = 0;

  static constexpr unsigned kNowhere = UINT32_MAX;
  /// A kernel whose launches keep differing gets variants that assume less and less, and the last serves them all.
  static constexpr unsigned kVariantsOnValues = 6;
  static constexpr unsigned kMostVariants = 16;
};

}  // namespace weft::platform
