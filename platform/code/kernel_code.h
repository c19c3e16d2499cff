#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "compiler/native.h"
#include "executors/system/waiting.h"
#include "platform/code/facts.h"
#include "platform/code/tuner.h"

namespace weft::platform {

using executors::Clock;

class Executable;

/// The native variants of one kernel, which all `cl_kernel`s for it share.
///
/// The first launch waits for a quick variant that assumes next to nothing. Once the kernel has run for about as long
/// as that took, a full variant for the launch in hand compiles in the background. A first launch that is likely to
/// run so long waits for a full variant instead.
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
  const Variant& select(const Facts& facts, uint64_t itemsPerWorker);

  /// Changes when a full variant is added.
  const Variant* newestFull() const { return full_.load(std::memory_order_acquire); }
  const Variant* findFull(const Facts& facts) const { return find(full_, facts); }
  /// Tells of time spent in a quick variant.
  void noteQuickTime(Clock::duration time, const Facts& facts);

  /// A variant that also knows `facts.contents`, or null.
  const Variant* findForContents(const Facts& facts);
  /// Tells of a launch's contents, and of the time that it spent in a variant that did not know them.
  void noteContents(Clock::duration time, const Facts& facts);

  /// Judging by the last launch.
  bool promisesToEndWithin(Clock::duration time, uint64_t workItems) const;
  /// The time of all its threads together, or none if there has been no launch.
  Clock::duration lastTimeFor(uint64_t workItems) const;
  void noteLaunch(uint64_t workItems, Clock::duration time);

 private:
  using Picoseconds = std::chrono::duration<uint64_t, std::pico>;
  using List = std::atomic<const Variant*>;

  static const Variant* find(const List& list, const Facts& facts);
  const Variant& findOrCompile(List& list, const Facts& facts, Assumptions::Depth depth);
  const Variant& quickFor(const Facts& facts);
  compiler::Variant variantFor(compiler::Variant::Effort effort, const Assumptions& assumptions) const;
  const Variant& compile(List& list, const Assumptions& assumptions);
  void specializeIfLong(const Facts& facts, uint64_t itemsPerWorker);
  void specialize(const Facts& facts);

  Executable& executable_;
  const compiler::KernelSignature& signature_;

  List quick_ = nullptr;
  List full_ = nullptr;
  List onContents_ = nullptr;
  std::mutex waitedForCompile_;
  executors::BriefMutex mutex_;  ///< For the four below, and for adding to the lists.
  std::deque<Variant> variants_;
  FactHistory history_;
  std::string lastContents_;
  Clock::duration timeOnLastContents_{};

  std::atomic<Clock::duration> compileTime_{};
  std::atomic<Clock::rep> quickTime_ = 0;
  std::atomic<unsigned> specializations_ = 0;
  std::atomic<unsigned> variantsOnContents_ = 0;
  /// The `processGeneration` in which a background compile is under way, if one is.
  std::atomic<unsigned> specializingIn_ = kNowhere;
  std::atomic<Picoseconds> timePerItem_ = Picoseconds::max();

  static constexpr unsigned kNowhere = UINT32_MAX;
};

}  // namespace weft::platform
