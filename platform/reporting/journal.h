#pragma once

#include <chrono>
#include <ctime>
#include <mutex>
#include <utility>

#include "executors/system/per_process.h"

namespace weft::platform {

/// Writes its first entries at once, so that a short program loses nothing however it ends. Later ones are gathered in
/// a `Batch`, and written a few times a second and by `flush`, which is for the process's exit.
template <typename Batch>
class Journal {
 public:
  template <typename... Entry>
  void add(const Entry&... entry) {
    const std::lock_guard lock(mutex_);
    batch_.add(entry...);
    if (const auto now = roughTime(); ++entries_ <= kPromptEntries || now - written_ > kInterval) {
      batch_.write();
      written_ = now;
    }
  }

  /// For what it can do without the lock.
  Batch& batch() { return batch_; }

  void flush() {
    const std::lock_guard lock(mutex_);
    batch_.write();
    entries_ = 0;
  }

 private:
  static constexpr uint64_t kPromptEntries = 100;
  static constexpr std::chrono::milliseconds kInterval{100};

  /// To within a few milliseconds, which is several times cheaper to read.
  static std::chrono::nanoseconds roughTime() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
  }

  std::mutex mutex_;
  Batch batch_;
  uint64_t entries_ = 0;
  std::chrono::nanoseconds written_{};
};

}  // namespace weft::platform
