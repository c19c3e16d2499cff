#include "platform/reporting/journals.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <map>

#include "platform/reporting/journal.h"
#include "platform/reporting/log.h"
#include "platform/settings.h"
#include "platform/writing.h"

namespace weft::platform {
namespace {

using namespace std::chrono_literals;

/// A file that is locked against other processes for as long as this lives.
class LockedFile {
 public:
  explicit LockedFile(const std::string& path)
      : path_(path), descriptor_(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) {
    check(descriptor_ >= 0);
    flock(descriptor_, LOCK_EX);
  }
  LockedFile(const LockedFile&) = delete;
  LockedFile& operator=(const LockedFile&) = delete;
  ~LockedFile() {
    // A child forked meanwhile has the descriptor too, so closing it would not be enough.
    flock(descriptor_, LOCK_UN);
    close(descriptor_);
  }

  off_t size() const { return lseek(descriptor_, 0, SEEK_END); }

  /// Replaces everything from `offset` on.
  void write(off_t offset, const std::string& text) const {
    lseek(descriptor_, offset, SEEK_SET);
    check(writeFully(descriptor_, text));
    if (size() > offset + static_cast<off_t>(text.size())) {
      check(ftruncate(descriptor_, offset + text.size()) == 0);
    }
  }

 private:
  void check(bool hasWorked) const {
    static std::atomic<bool> hasComplained;
    if (!hasWorked && !hasComplained.exchange(true)) {
      log("cannot write " + path_ + ": " + std::strerror(errno));
    }
  }

  const std::string& path_;
  const int descriptor_;
};

/// Lines of a kernel's name, its launches and their nanoseconds, with tabs between.
struct LaunchTotals {
  void add(const std::string& kernel, Clock::duration time) {
    ++totals[kernel].launches;
    totals[kernel].time += time;
  }

  void write() {
    std::string lines;
    for (const auto& [kernel, total] : std::exchange(totals, {})) {
      lines += kernel + '\t' + std::to_string(total.launches) + '\t' + std::to_string(total.time / 1ns) + '\n';
    }
    if (!lines.empty()) {
      const LockedFile file(settings().launchLogFile);
      file.write(file.size(), lines);
    }
  }

  struct Total {
    uint64_t launches = 0;
    Clock::duration time{};
  };
  std::map<std::string, Total> totals;
};

/// An array in Chrome's trace event format, which is whole JSON after every write.
struct TraceEvents {
  void add(const std::string& event) { pending += ",\n" + event; }

  void write() {
    constexpr std::string_view kEnding = "\n]\n";
    // A forked child adds to its parent's timeline.
    static bool hasBegun = false;
    if (pending.empty()) {
      return;
    }
    const LockedFile file(settings().traceFile);
    const bool continues = std::exchange(hasBegun, true) && file.size() > static_cast<off_t>(kEnding.size());
    pending.front() = continues ? ',' : '[';
    file.write(continues ? file.size() - kEnding.size() : 0, std::exchange(pending, {}).append(kEnding));
  }

  std::string pending;
};

executors::PerProcess<Journal<LaunchTotals>> launches;
executors::PerProcess<Journal<TraceEvents>> timeline;

[[gnu::destructor]] void flushAtExit() {
  launches.get().flush();
  timeline.get().flush();
}

std::string microseconds(Clock::duration time) {
  return std::to_string(time / 1us) + "." + std::to_string(1000 + time % 1us / 1ns).substr(1);
}

}  // namespace

void recordLaunch(const std::string& kernel, Clock::duration time) {
  if (!settings().launchLogFile.empty()) {
    launches.get().add(kernel, time);
  }
}

void traceSpan(std::string_view category, std::string_view name, Clock::time_point start, Clock::time_point end) {
  if (!settings().traceFile.empty()) {
    timeline.get().add(R"({"ph":"X","cat":")" + std::string(category) + R"(","name":")" + std::string(name) +
                       R"(","pid":)" + std::to_string(getpid()) + R"(,"tid":)" + std::to_string(gettid()) +
                       R"(,"ts":)" + microseconds(start.time_since_epoch()) + R"(,"dur":)" + microseconds(end - start) +
                       "}");
  }
}

}  // namespace weft::platform
