#pragma once

#include <mutex>

#include "executors/system/per_process.h"
#include "executors/system/waiting.h"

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
    if (const auto now = executors::Clock::now(); ++entries_ <= kPromptEntries || now - written_ > kInterval) {
      batch_.write();
      written_ = now;
    }
  }

  void flush() {
    const std::lock_guard lock(mutex_);
    batch_.write();
    entries_ = 0;
  }

 private:
  static constexpr uint64_t kPromptEntries = 100;
  static constexpr std::chrono::milliseconds kInterval{100};

  std::mutex mutex_;
  Batch batch_;
  uint64_t entries_ = 0;
  executors::Clock::time_point written_;
};

}  // namespace weft::platform
