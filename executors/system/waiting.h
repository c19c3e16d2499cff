#pragma once

// Ways for a thread to wait.

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <thread>
#include <utility>

namespace weft::executors {

using Clock = std::chrono::steady_clock;

/// Tells the core that this is a spin loop.
inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

/// Polls for at most `patience`, and lets other threads have the core meanwhile. Returns whether `condition` came true.
template <typename Condition>
bool spinUntil(Clock::duration patience, Condition condition) {
  constexpr int kPollsBetweenYields = 64;
  for (Clock::time_point deadline;; std::this_thread::yield()) {
    for (int poll = 0; poll < kPollsBetweenYields; ++poll) {
      if (condition()) {
        return true;
      }
      relax();
    }
    const Clock::time_point now = Clock::now();
    if (deadline == Clock::time_point{}) {
      deadline = now + patience;
    } else if (now > deadline) {
      return false;
    }
  }
}

/// A counter that threads sleep on. Unlike `std::atomic::wait` it never spins, and shares nothing with other objects.
class Signal {
 public:
  uint32_t count() const { return count_.load(std::memory_order_acquire); }

  /// Sleeps until `count()` differs from `seen`.
  void awaitChange(uint32_t seen) const;
  void raise();

 private:
  std::atomic<uint32_t> count_ = 0;
};

/// For sections so short that going to sleep would cost more than waiting.
class BriefMutex {
 public:
  void lock() {
    if (state_.exchange(kHeld, std::memory_order_acquire) != kFree) {
      lockContended();
    }
  }
  void unlock() { state_.store(kFree, std::memory_order_release); }

 private:
  static constexpr bool kFree = false;
  static constexpr bool kHeld = true;

  void lockContended();

  std::atomic<bool> state_ = kFree;
};

}  // namespace weft::executors
