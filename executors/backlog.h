#pragma once

#include <array>
#include <deque>
#include <functional>

#include "executors/job.h"

namespace weft::executors {

/// The seats for which there was no free worker. Only here do independent jobs meet on a lock, and only when they are
/// competing for workers anyway.
class Backlog {
 public:
  bool isEmpty() const { return count_.load() == 0; }

  void add(Seat& seat, bool isOfWholeTeam);
  /// The most urgent of the first few that pass `test`, or null.
  Seat* take(const std::function<bool(const Seat&)>& test);
  /// Returns whether it was here.
  bool remove(const Seat* seat);

 private:
  /// Threads may be spinning until a whole team is there. Then come jobs that have not begun, so that independent
  /// ones overlap.
  enum Urgency { kOfWholeTeam, kFirstOfJob, kOther, kUrgencies };

  alignas(64) std::atomic<size_t> count_ = 0;
  alignas(64) BriefMutex mutex_;
  std::array<std::deque<Seat*>, kUrgencies> seats_;
};

}  // namespace weft::executors
