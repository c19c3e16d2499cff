#include "platform/reporting/trace.h"

#include <unistd.h>

#include "platform/reporting/journal.h"
#include "platform/reporting/locked_file.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

using namespace std::chrono_literals;
using executors::Clock;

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
    const off_t offset = continues ? file.size() - kEnding.size() : 0;
    complainUnless(file.replaceFrom(offset, std::exchange(pending, {}).append(kEnding)), settings().traceFile);
  }

  std::string pending;
};

executors::PerProcess<Journal<TraceEvents>> timeline;

[[gnu::destructor]] void flushTimeline() { timeline.get().flush(); }

std::string microseconds(Clock::duration time) {
  return std::to_string(time / 1us) + "." + std::to_string(1000 + time % 1us / 1ns).substr(1);
}

}  // namespace

void traceSpan(std::string_view category, std::string_view name, Clock::time_point start, Clock::time_point end) {
  if (!settings().traceFile.empty()) {
    timeline.get().add(R"({"ph":"X","cat":")" + std::string(category) + R"(","name":")" + std::string(name) +
                       R"(","pid":)" + std::to_string(getpid()) + R"(,"tid":)" + std::to_string(gettid()) +
                       R"(,"ts":)" + microseconds(start.time_since_epoch()) + R"(,"dur":)" + microseconds(end - start) +
                       "}");
  }
}

}  // namespace weft::platform
