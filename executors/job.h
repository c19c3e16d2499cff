#pragma once

#include <cstdint>
#include <exception>

#include "executors/system/waiting.h"
#include "executors/workspace.h"

namespace weft::executors {

/// The parts from `first` up to `end`.
struct Parts {
  uint64_t first;
  uint64_t end;
};

/// How a task is divided among threads.
struct Partition {
  uint64_t parts = 1;
  /// The most threads that may work on it.
  unsigned width = 1;
  /// It will probably be over before another thread could join, so one is asked for only if it turns out longer.
  bool isBrief = false;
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
  /// Told how long each call of `run` took, by the thread that made it.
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
  struct Team;

  Task* task_ = nullptr;
  Partition partition_;
  JobSpan place_;
  Team* team_ = nullptr;  ///< Null while the job is one thread's alone.
};

}  // namespace weft::executors
