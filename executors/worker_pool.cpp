#include "executors/worker_pool.h"

#include <algorithm>
#include <system_error>

namespace weft::executors {
namespace {

using namespace std::chrono_literals;

/// About twice what it costs to wake a thread.
constexpr Clock::duration kSpinTime = 100us;
/// A thread claims about this much work at a time.
constexpr Clock::duration kClaimTime = 50us;
/// A job that was expected to be brief asks for more threads after this long.
constexpr Clock::duration kBriefTime = 20us;

/// Runs claims of parts, and sizes each by how long the one before took.
class Pacer {
 public:
  Pacer(Task& task, Workspace& workspace) : task_(task), workspace_(workspace) {}

  uint64_t claimSize() const { return claimSize_; }
  Clock::duration elapsed() const { return last_ - start_; }

  void run(Parts parts) {
    task_.run(parts, workspace_);
    const Clock::time_point now = Clock::now();
    const Clock::duration time = now - std::exchange(last_, now);
    task_.account(time);
    const uint64_t count = parts.end - parts.first;
    claimSize_ = time < kClaimTime / 8 ? count * 4 : time < kClaimTime ? count * 2 : divideUp(count, 2);
  }

  /// Runs the first few of `parts`, and returns the next.
  uint64_t runSome(Parts parts) {
    parts.end = parts.first + std::min(claimSize_, parts.end - parts.first);
    run(parts);
    return parts.end;
  }

 private:
  Task& task_;
  Workspace& workspace_;
  uint64_t claimSize_ = 1;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point last_ = start_;
};

}  // namespace

/// The threads that share a job. Each seat has a contiguous share of the parts, so that a worker meets the same data
/// in launch after launch. A thread that has finished its own share goes on to the others'. All of an ordered job is in
/// the first share.
struct Job::Team {
  struct alignas(64) Share {
    std::atomic<uint64_t> next;
    uint64_t end;
    bool isTaken = false;
  };

  Team(Parts parts, const Partition& partition) : shares(std::min<uint64_t>(partition.width, parts.end - parts.first)) {
    const uint64_t count = parts.end - parts.first;
    uint64_t next = parts.first;
    for (size_t index = 0; index < shares.size(); ++index) {
      shares[index].next = next;
      next = partition.isOrdered ? parts.end : next + count / shares.size() + (index < count % shares.size());
      shares[index].end = next;
    }
    freeSeats = shares.size();
  }

  unsigned seat(unsigned favourite) {
    unsigned index = std::min<size_t>(favourite, shares.size() - 1);
    while (shares[index].isTaken) {
      index = (index + 1) % shares.size();
    }
    shares[index].isTaken = true;
    --freeSeats;
    ++present;
    return index;
  }

  std::vector<Share> shares;
  unsigned freeSeats = 0;
  unsigned present = 0;
  std::exception_ptr failure;
};

struct WorkerPool::Worker {
  unsigned index = 0;
  Signal alarm;
  Workspace workspace;
  std::optional<Thread> thread;
};

WorkerPool::WorkerPool(unsigned size, CpuList cpus) : size_(size), cpus_(std::move(cpus)) {
  sleepers_.reserve(size);
  workers_.reserve(size);
  hostWorkspaces_.reserve(size);
}

WorkerPool::~WorkerPool() {
  {
    const Lock lock(mutex_);
    isStopping_ = true;
  }
  for (const auto& worker : workers_) {
    worker->alarm.raise();
    worker->thread.reset();
  }
}

void WorkerPool::submit(Job& job, Task& task, const Partition& partition, const JobSpan& place) {
  job.task_ = &task;
  job.partition_ = partition;
  job.place_ = place;
  std::unique_ptr<Job::Team> team;
  if (std::min<uint64_t>(partition.width, partition.parts) > 1 && !partition.isBrief) {
    team = std::make_unique<Job::Team>(Parts{0, partition.parts}, partition);
  }
  Lock lock(mutex_);
  if (workers_.empty()) {
    startWorker();
  }
  open(job, std::move(team));
  recruit(lock);
}

void WorkerPool::help(const JobSpan& wanted, const std::atomic<int32_t>& status) {
  const auto isOver = [&] { return status.load(std::memory_order_acquire) <= 0; };
  std::optional<DefaultFloatingPoint> floatingPoint;
  std::unique_ptr<Workspace> workspace;
  Lock lock(mutex_);
  while (!isOver()) {
    if (!workspace && hostWorkspaces_.empty()) {
      workspace = std::make_unique<Workspace>();
    } else if (!workspace) {
      workspace = std::move(hostWorkspaces_.back());
      hostWorkspaces_.pop_back();
    }
    if (const std::optional<Seat> seat = takeSeat(size_ - 1, &wanted)) {
      if (!floatingPoint) {
        floatingPoint.emplace();
      }
      work(*seat, *workspace, lock);
      --seeking_;
      continue;
    }
    if (working_ == size_ && size_ > 1) {
      break;
    }
    const uint32_t seen = offers_;
    recruit(lock);
    const bool hasNews = spinUntil(kSpinTime, [&] { return isOver() || offers_ != seen; });
    lock.lock();
    if (!hasNews) {
      break;
    }
  }
  if (workspace && hostWorkspaces_.size() < size_) {
    workspace->trim();
    hostWorkspaces_.push_back(std::move(workspace));
  }
  recruit(lock);
}

void WorkerPool::serve(Worker& worker) {
  Lock lock(mutex_);
  while (!isStopping_) {
    if (const std::optional<Seat> seat = takeSeat(worker.index, nullptr)) {
      --seeking_;
      work(*seat, worker.workspace, lock);
      continue;
    }
    if (working_ + seeking_ <= size_) {
      const uint32_t seen = offers_;
      lock.unlock();
      spinUntil(kSpinTime, [&] { return offers_ != seen; });
      lock.lock();
      if (offers_ != seen || isStopping_ || (freeSeats_ > 0 && working_ < size_)) {
        continue;
      }
    }
    --seeking_;
    sleepers_.push_back(&worker);
    const uint32_t seen = worker.alarm.count();
    lock.unlock();
    worker.workspace.trim();
    worker.alarm.awaitChange(seen);
    lock.lock();
  }
}

/// Of the oldest few jobs, chooses the one with the fewest threads, so that independent jobs overlap. But one that
/// has begun and needs its whole team comes first: two such could each keep the threads that the other waits for.
std::optional<WorkerPool::Seat> WorkerPool::takeSeat(unsigned favourite, const JobSpan* wanted) {
  if (working_ == size_) {
    return std::nullopt;
  }
  const auto present = [](const Job* job) { return job->team_ != nullptr ? job->team_->present : 0; };
  Job* chosen = nullptr;
  for (size_t index = 0; index < std::min<size_t>(openJobs_.size(), size_ + 1); ++index) {
    Job* job = openJobs_[index];
    const bool isAllowed = wanted == nullptr || (job->partition_.suitsHostThread && wanted->contains(job->place_));
    if (job->partition_.needsWholeTeam && present(job) > 0) {
      chosen = isAllowed ? job : nullptr;
      break;
    }
    if (isAllowed && (chosen == nullptr || present(job) < present(chosen))) {
      chosen = job;
    }
  }
  if (chosen == nullptr) {
    return std::nullopt;
  }
  if (present(chosen) == 0) {
    chosen->begin();
  }
  ++working_;
  --freeSeats_;
  const unsigned index = chosen->team_ != nullptr ? chosen->team_->seat(favourite) : 0;
  if (chosen->team_ == nullptr || chosen->team_->freeSeats == 0) {
    openJobs_.erase(std::ranges::find(openJobs_, chosen));
  }
  return Seat{chosen, index};
}

/// Works until the job has no part left to claim. Afterwards the thread counts as seeking, so that a job that follows
/// from this one does not wake another.
void WorkerPool::work(Seat seat, Workspace& workspace, Lock& lock) {
  Job& job = *seat.job;
  recruit(lock);
  std::exception_ptr failure;
  try {
    if (job.team_ != nullptr || !runAlone(job, workspace)) {
      job.partition_.isOrdered ? runInOrder(job, workspace) : runShares(seat, workspace);
    }
  } catch (...) {
    failure = std::current_exception();
  }

  job.task_->leave(workspace);
  lock.lock();
  --working_;
  ++seeking_;
  std::unique_ptr<Job::Team> finished;
  if (Job::Team* team = job.team_) {
    close(job);
    team->failure = failure ? failure : team->failure;
    if (--team->present > 0) {
      return;
    }
    failure = team->failure;
    finished.reset(team);
  }
  lock.unlock();
  job.end(failure);
  lock.lock();
}

/// Returns false if the job proved long, and the rest of it is now open to a team in which this thread has seat 0.
bool WorkerPool::runAlone(Job& job, Workspace& workspace) {
  const Partition& partition = job.partition_;
  Pacer pacer(*job.task_, workspace);
  for (uint64_t next = 0; next < partition.parts;) {
    if (partition.width > 1 && partition.parts - next > 1 && pacer.elapsed() > kBriefTime) {
      auto team = std::make_unique<Job::Team>(Parts{next, partition.parts}, partition);
      team->seat(0);
      Lock lock(mutex_);
      open(job, std::move(team));
      recruit(lock);
      return false;
    }
    next = pacer.runSome({next, partition.parts});
  }
  return true;
}

void WorkerPool::runShares(Seat seat, Workspace& workspace) {
  std::vector<Job::Team::Share>& shares = seat.job->team_->shares;
  Pacer pacer(*seat.job->task_, workspace);
  for (size_t step = 0; step < shares.size(); ++step) {
    Job::Team::Share& share = shares[(seat.index + step) % shares.size()];
    for (uint64_t first = share.next.load(std::memory_order_relaxed); first < share.end;) {
      // Claims shrink towards the end of a share, so that threads finish together.
      const uint64_t end = first + std::min(pacer.claimSize(), divideUp(share.end - first, 4));
      if (share.next.compare_exchange_weak(first, end, std::memory_order_relaxed)) {
        pacer.run({first, end});
        first = share.next.load(std::memory_order_relaxed);
      }
    }
  }
}

/// The earliest unfinished part is always being run or about to be, whichever seats are filled.
void WorkerPool::runInOrder(Job& job, Workspace& workspace) {
  // If the system refuses this thread, it must do so before the thread holds parts that others will wait for.
  job.task_->run({0, 0}, workspace);
  Job::Team::Share& all = job.team_->shares.front();
  const uint64_t seats = job.team_->shares.size();
  Pacer pacer(*job.task_, workspace);
  for (uint64_t first = all.next.load(std::memory_order_relaxed); first < all.end;) {
    // Claims are few and large. Where threads share a processor, each change of hands may cost a time slice of
    // spinning.
    const uint64_t end = first + divideUp(all.end - first, 4 * seats);
    if (all.next.compare_exchange_weak(first, end, std::memory_order_relaxed)) {
      while (first < end) {
        first = pacer.runSome({first, end});
      }
    }
  }
}

void WorkerPool::open(Job& job, std::unique_ptr<Job::Team> team) {
  openJobs_.push_back(&job);
  job.team_ = team.release();
  freeSeats_ += job.team_ != nullptr ? job.team_->freeSeats : 1;
  offers_.store(offers_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
}

void WorkerPool::close(Job& job) {
  if (job.team_->freeSeats > 0) {
    freeSeats_ -= std::exchange(job.team_->freeSeats, 0);
    openJobs_.erase(std::ranges::find(openJobs_, &job));
  }
}

/// Unlocks, and wakes workers if seats would otherwise stay empty. Each that takes a seat recruits in turn, so no one
/// thread pays for waking them all.
void WorkerPool::recruit(Lock& lock) {
  std::array<Worker*, 2> woken{};
  const size_t most = working_ == 0 ? 1 : woken.size();
  for (size_t count = 0; count < most && seeking_ < std::min<uint64_t>(freeSeats_, size_ - working_); ++count) {
    if (!sleepers_.empty()) {
      const auto first = std::ranges::min_element(sleepers_, {}, &Worker::index);
      woken[count] = *first;
      sleepers_.erase(first);
      ++seeking_;
    } else if (workers_.size() < size_) {
      try {
        startWorker();
      } catch (const std::exception&) {
        break;  // The workers that exist will get to every seat.
      }
    }
  }
  lock.unlock();
  for (Worker* worker : woken) {
    if (worker != nullptr) {
      worker->alarm.raise();
    }
  }
}

void WorkerPool::startWorker() {
  auto worker = std::make_unique<Worker>();
  worker->index = workers_.size();
  worker->thread.emplace(Thread::Options{"weft-worker", kWorkerStackBytes, cpus_},
                         [this, &self = *worker] { serve(self); });
  workers_.push_back(std::move(worker));
  ++seeking_;
}

}  // namespace weft::executors
