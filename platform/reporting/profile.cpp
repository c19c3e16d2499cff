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

/// Of each name's brief spans, so many are timed, and after that one in two to the power of `kThinning`.
constexpr uint64_t kAlwaysTimed = 1000;
constexpr unsigned kThinning = 6;
/// A brief span that took longer was interrupted, and does not stand for others.
constexpr Clock::duration kLongestBrief = 10us;

/// The highest `bits` of a hash, which keeps step with no pattern of a program's.
constexpr uint64_t scatter(uint64_t number, unsigned bits) { return number * 0x9E3779B97F4A7C15 >> (64 - bits); }

struct Stretch {
  Clock::time_point start;
  Clock::time_point end;
  uint64_t count = 0;
  Clock::duration busy{};
  Clock::duration quick{};
  uint64_t bytes = 0;
};

/// The spans of one kind and name.
struct Activity {
  Activity(Span::Kind ofKind, std::string_view named) : kind(ofKind), name(named) {}

  bool has(const Span& span) const { return kind == span.kind && name == span.name; }

  /// Adds `count` spans like `latest` to the last stretch.
  void extend(uint64_t count, Clock::duration each, uint64_t bytes) {
    Stretch& stretch = stretches.empty() ? stretches.emplace_back(latest.end, latest.end) : stretches.back();
    stretch.count += count;
    stretch.busy += count * each;
    stretch.quick += std::chrono::duration_cast<Clock::duration>(count * each * latest.quickShare);
    stretch.bytes += bytes;
  }

  void addUntimed() {
    if (const uint64_t count = untimed.exchange(0)) {
      extend(count, std::min(latest.end - latest.start, kLongestBrief), untimedBytes.exchange(0));
    }
  }

  const Span::Kind kind;
  const std::string name;
  std::atomic<uint64_t> turns = 0;  ///< Of brief spans.
  std::atomic<uint64_t> untimed = 0;
  std::atomic<uint64_t> untimedBytes = 0;
  Span latest{};
  std::vector<Stretch> stretches;
};

/// Sums of spans, so that a million short launches cost few notes.
class Activities {
 public:
  void add(const Span& span) {
    first_ = std::min(first_, span.start);
    Activity& activity = find(span);
    std::vector<Stretch>& stretches = activity.stretches;
    if (stretches.empty() || span.end - stretches.back().start > (span.end - first_) / kStretchesInTimeline) {
      stretches.push_back({span.start, span.end});
    }
    stretches.back().start = std::min(stretches.back().start, span.start);
    stretches.back().end = std::max(stretches.back().end, span.end);
    activity.latest = span;
    activity.extend(1, span.end - span.start, span.bytes);
    activity.addUntimed();
  }

  /// Unlike the rest, this needs no lock.
  bool addUntimed(const Span& span) {
    Activity* activity = slotOf(span).load(std::memory_order_acquire);
    if (activity == nullptr || !activity->has(span)) {
      return false;
    }
    // Only the counts have to be exact.
    const uint64_t turn = activity->turns.load(std::memory_order_relaxed);
    activity->turns.store(turn + 1, std::memory_order_relaxed);
    if (turn < kAlwaysTimed || scatter(turn, kThinning) == 0) {
      return false;
    }
    if (span.bytes != 0) {
      activity->untimedBytes += span.bytes;
    }
    ++activity->untimed;
    return true;
  }

  void write() {
    const auto text = [](Clock::duration time) { return std::to_string(time / 1ns); };
    std::string notes;
    for (auto& [key, activity] : byName_) {
      activity.addUntimed();
      for (const auto& [start, end, count, busy, quick, bytes] : std::exchange(activity.stretches, {})) {
        notes += noteOf("stretch", {kKindWords[static_cast<size_t>(activity.kind)], activity.name,
                                    text(start.time_since_epoch()), text(end.time_since_epoch()), std::to_string(count),
                                    text(busy), text(quick), std::to_string(bytes)});
      }
    }
    leaveNotes(notes);
  }

 private:
  static constexpr unsigned kSlotBits = 10;

  std::atomic<Activity*>& slotOf(const Span& span) {
    return recent_[scatter(reinterpret_cast<uintptr_t>(span.name.data()), kSlotBits)];
  }

  Activity& find(const Span& span) {
    std::atomic<Activity*>& slot = slotOf(span);
    if (slot == nullptr || !slot.load()->has(span)) {
      slot = &byName_.try_emplace({span.kind, std::string(span.name)}, span.kind, span.name).first->second;
    }
    return *slot;
  }

  std::map<std::pair<Span::Kind, std::string>, Activity> byName_;
  std::array<std::atomic<Activity*>, size_t{1} << kSlotBits> recent_{};
  Clock::time_point first_ = Clock::time_point::max();
};

executors::PerProcess<Journal<Activities>> journal;

[[gnu::destructor]] void flushActivities() { journal.get().flush(); }

}  // namespace

bool profileWithoutTimes(const Span& span) try {
  return journal.get().batch().addUntimed(span);
} catch (const std::bad_alloc&) {
  return false;
}

void profileSpan(const Span& span) {
  try {
    if (settings().profiles) {
      journal.get().add(span);
    }
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the program goes on, with a gap in its profile.
  }
}

}  // namespace weft::platform
