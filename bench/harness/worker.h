#pragma once

#include <optional>
#include <string>

#include "bench/harness/process.h"
#include "bench/harness/task.h"

namespace weft::bench {

/// The argument that makes this program a worker. Its `main` must then call `serveTask`.
inline constexpr const char* kWorkerCommand = "bench-worker";

/// The worker's side: does the task, pausing before each step until the harness lets it go on.
int serveTask();

/// The harness's side: a task in a process of its own, so that a crash or a hang costs one cell.
class Worker {
 public:
  /// One run of the workload may take `limitSeconds`.
  Worker(const Task& task, const Environment& environment, const Descriptor& references, double limitSeconds);

  /// Lets the process run until its next turn is due or it has finished.
  void advance();
  bool finished() const { return !process_; }
  const Cell& cell() const { return cell_; }

 private:
  void awaitMessage(double seconds);
  void finish(Cell cell);

  Schedule schedule_;
  double limitSeconds_;
  std::optional<Descriptor> socket_;
  std::optional<Process> process_;
  /// What the process is waiting to do. Nothing while it sets up.
  std::optional<Step> next_;
  Cell cell_;
};

}  // namespace weft::bench
