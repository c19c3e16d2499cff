#include "platform/reporting/launch_log.h"

#include <map>

#include "platform/reporting/journal.h"
#include "platform/reporting/locked_file.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

using namespace std::chrono_literals;
using executors::Clock;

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
      complainUnless(LockedFile(settings().launchLogFile).append(lines), settings().launchLogFile);
    }
  }

  struct Total {
    uint64_t launches = 0;
    Clock::duration time{};
  };
  std::map<std::string, Total> totals;
};

executors::PerProcess<Journal<LaunchTotals>> launches;

[[gnu::destructor]] void flushLaunches() { launches.get().flush(); }

}  // namespace

void recordLaunch(const std::string& kernel, Clock::duration time) {
  if (!settings().launchLogFile.empty()) {
    launches.get().add(kernel, time);
  }
}

}  // namespace weft::platform
