#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "executors/job.h"
#include "executors/system/threads.h"

namespace weft::executors {

/// Runs jobs on at most `size` threads at once. Workers start when first needed, and spin briefly before they sleep.
/// A host thread that waits for a job may stand in for one of them.
class WorkerPool {
 public:
  WorkerPool(unsigned size, CpuList cpus);
  ~WorkerPool();

  /// Throws `std::system_error` if there is no worker and none can be started.
  void submit(Job& job, Task& task, const Partition& partition, const JobSpan& place);

  /// Lends the calling thread to the jobs in `wanted`. Returns when `status` is no longer positive, or when the thread
  /// has been of no use for a while and had better sleep.
  void help(const JobSpan& wanted, const std::atomic<int32_t>& status);

 private:
  struct Worker;
  /// A thread's place in a job.
  struct Seat {
    Job* job;
    unsigned index;
  };
  using Lock = std::unique_lock<BriefMutex>;

  void serve(Worker& worker);
  std::optional<Seat> takeSeat(unsigned favourite, const JobSpan* wanted);
  void work(Seat seat, Workspace& workspace, Lock& lock);
  bool runAlone(Job& job, Workspace& workspace);
  void runShares(Seat seat, Workspace& workspace);
  void runInOrder(Job& job, Workspace& workspace);
  void open(Job& job, std::unique_ptr<Job::Team> team);
  void close(Job& job);
  void recruit(Lock& lock);
  void startWorker();

  const unsigned size_;
  const CpuList cpus_;

  /// Counts the times that a seat became available, so that threads can poll without the lock.
  alignas(64) std::atomic<uint32_t> offers_ = 0;

  alignas(64) BriefMutex mutex_;
  std::deque<Job*> openJobs_;  ///< Those with a free seat, oldest first.
  uint64_t freeSeats_ = 0;
  unsigned working_ = 0;
  unsigned seeking_ = 0;  ///< Threads that will look for a seat without being woken.
  bool isStopping_ = false;
  std::vector<Worker*> sleepers_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<std::unique_ptr<Workspace>> hostWorkspaces_;
};

}  // namespace weft::executors
