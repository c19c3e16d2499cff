#include "executors/system/waiting.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>

namespace weft::executors {

using namespace std::chrono_literals;

void Signal::awaitChange(uint32_t seen) const {
  while (count() == seen) {
    syscall(SYS_futex, &count_, FUTEX_WAIT_PRIVATE, seen, nullptr);
  }
}

void Signal::raise() {
  count_.fetch_add(1, std::memory_order_release);
  syscall(SYS_futex, &count_, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void BriefMutex::lockContended() {
  const auto tryLock = [&] {
    return state_.load(std::memory_order_relaxed) == kFree &&
           state_.exchange(kHeld, std::memory_order_acquire) == kFree;
  };
  // Yielding alone would never let a holder of lower priority run.
  while (!spinUntil(50us, tryLock)) {
    std::this_thread::sleep_for(50us);
  }
}

}  // namespace weft::executors
