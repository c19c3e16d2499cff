#include "platform/reporting/profile.h"

#include <array>
#include <map>

#include "platform/reporting/journal.h"
#include "platform/reporting/notes.h"
#include "platform/settings.h"

namespace weft::platform {
namespace {

using namespace std::chrono_literals;
using executors::Clock;

constexpr std::array kKindWords{"launch", "transfer", "compile", "build"};

/// Spans of one name that lie closer than this share of the time so far are one bar of the timeline.
constexpr int kStretchesInTimeline = 500;

/// Sums of spans, so that a million short launches cost few notes.
class Stretches {
 public:
  void add(const Span& span) {
    first_ = std::min(first_, span.start);
    auto& named = byKind_[static_cast<size_t>(span.kind)];
    auto found = named.find(span.name);
    std::vector<Stretch>& stretches = found != named.end() ? found->second : named[std::string(span.name)];
    if (stretches.empty() || span.end - stretches.back().start > (span.end - first_) / kStretchesInTimeline) {
      stretches.push_back({span.start, span.end});
    }
    Stretch& stretch = stretches.back();
    stretch.start = std::min(stretch.start, span.start);
    stretch.end = std::max(stretch.end, span.end);
    ++stretch.count;
    stretch.busy += span.end - span.start;
    stretch.quick += std::chrono::duration_cast<Clock::duration>((span.end - span.start) * span.quickShare);
    stretch.bytes += span.bytes;
  }

  void write() {
    const auto text = [](Clock::duration time) { return std::to_string(time / 1ns); };
    std::string notes;
    for (size_t kind = 0; kind < byKind_.size(); ++kind) {
      for (const auto& [name, stretches] : std::exchange(byKind_[kind], {})) {
        for (const auto& [start, end, count, busy, quick, bytes] : stretches) {
          notes +=
              noteOf("stretch", {kKindWords[kind], name, text(start.time_since_epoch()), text(end.time_since_epoch()),
                                 std::to_string(count), text(busy), text(quick), std::to_string(bytes)});
        }
      }
    }
    leaveNotes(notes);
  }

 private:
  struct Stretch {
    Clock::time_point start;
    Clock::time_point end;
    uint64_t count = 0;
    Clock::duration busy{};
    Clock::duration quick{};
    uint64_t bytes = 0;
  };

  std::array<std::map<std::string, std::vector<Stretch>, std::less<>>, kKindWords.size()> byKind_;
  Clock::time_point first_ = Clock::time_point::max();
};

executors::PerProcess<Journal<Stretches>> journal;

[[gnu::destructor]] void flushStretches() { journal.get().flush(); }

}  // namespace

void profileSpan(const Span& span) {
  try {
    if (settings().profiles) {
      journal.get().add(span);
    }
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the program goes on, with a gap in its profile.
  }
}

}  // namespace weft::platform
