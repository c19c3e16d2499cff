#pragma once

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdint>
#include <exception>
#include <vector>

#include "executors/system/waiting.h"
#include "executors/workspace.h"

namespace weft::executors {

/// The parts from `first` up to `end`.
struct Parts {
  uint64_t first;
  uint64_t end;
};

/// It takes about this much work to pay for asking one more thread.
inline constexpr Clock::duration kTimePerThread = std::chrono::microseconds(20);

/// How many threads a job pays for whose parts take `time` in all.
inline unsigned threadsPaidBy(Clock::duration time) {
  return time < kTimePerThread / 2 ? 1 : std::clamp<Clock::rep>(time / kTimePerThread, 2, UINT_MAX);
}

/// How a task is divided among threads.
struct Partition {
  uint64_t parts = 1;
  /// The most threads that may work on it.
  unsigned width = 1;
  /// How many of them its expected time pays for. The rest are asked only if it turns out much longer.
  unsigned paidFor = UINT_MAX;
  /// A part may wait for an earlier one, so threads take them in order.
  bool isOrdered = false;
  /// A part may wait for any other, so once it has one thread it needs the rest.
  bool needsWholeTeam = false;
  /// It stays on the calling thread's stack, and needs at most `kHostStackBytes` of it.
  bool suitsHostThread = true;
};

/// Work made of parts that may run at once.
class Task {
 public:
  virtual ~Task() = default;

  /// Runs `parts` in order. Given none, it only takes the memory and threads that a part would need.
  virtual void run(Parts parts, Workspace& workspace) = 0;
  /// Told now and then how long calls of `run` have taken, and of all by the end.
  virtual void account(Clock::duration /*time*/) {}
  /// Called by each thread that has called `run`, once it has no more parts to run, even if one has thrown.
  virtual void leave(Workspace& /*workspace*/) {}
};

/// Some positions in one sequence of jobs, such as a queue.
struct JobSpan {
  const void* sequence = nullptr;
  uint64_t first = 0;
  uint64_t last = 0;

  bool contains(const JobSpan& other) const {
    return sequence == other.sequence && first <= other.first && other.last <= last;
  }
};

class Job;

/// One thread's place in a job. Seats form a tree: whoever takes one invites threads to a few more, and counts them
/// out.
struct Seat {
  Job* job = nullptr;
  Seat* sponsor = nullptr;
  /// The seats that its thread is to fill, itself among them.
  unsigned firstOfCrew = 0;
  unsigned endOfCrew = 0;
  unsigned index = 0;
  /// Its own thread, and the seats that it has filled and that are not yet empty.
  std::atomic<unsigned> occupants = 0;
  /// Of all those, and not yet reported to the task.
  std::atomic<Clock::rep> time = 0;

  /// Its share of the parts. Others take from it once they have run out.
  std::atomic<uint64_t> next = 0;
  uint64_t end = 0;
};

/// One run of a task on a `WorkerPool`.
class Job {
 public:
  virtual ~Job() = default;

  /// Called by the first thread to arrive.
  virtual void begin() = 0;
  /// Called by the last to leave, with what a part threw, if any did. The pool never touches the job again.
  virtual void end(const std::exception_ptr& failure) = 0;

 private:
  friend class WorkerPool;
  friend class Shift;

  /// No two threads write one cache line, unless one is stealing.
  struct alignas(128) TeamSeat : Seat {
    /// Whether the shares on both sides of the split before this seat are all taken.
    alignas(64) std::atomic<bool> isSplitEmpty = false;
  };

  /// Seat 0 of a job that starts alone is `solo_`, and those from `sharers_` on come with the reinforcements.
  Seat& seat(unsigned index) {
    return index >= sharers_ ? reinforcements_[index - sharers_] : sharers_ == 1 ? solo_ : team_[index];
  }

  Task* task_ = nullptr;
  Partition partition_;
  JobSpan place_;
  unsigned sharers_ = 1;
  Seat solo_;
  std::vector<TeamSeat> team_;
  std::vector<TeamSeat> reinforcements_;
  std::atomic<bool> hasFailed_ = false;
  std::exception_ptr failure_;
};

}  // namespace weft::executors
