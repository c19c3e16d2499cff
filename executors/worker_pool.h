#pragma once

#include <deque>
#include <mutex>

#include "executors/backlog.h"
#include "executors/layout.h"
#include "executors/unit.h"

namespace weft::executors {

/// Runs jobs on at most one thread for each place. Workers start when first needed, and spin briefly before they sleep.
/// A host thread that waits for a job may stand in for one of them.
///
/// While there are free workers, no lock is taken and no cache line is written by all. A job is offered to one worker,
/// through that worker's own mailbox. Each thread that comes invites a few more, and they leave through the same tree.
/// An invitation that is not taken up in time is withdrawn, so a worker that has lost its core is not waited for.
class WorkerPool {
 public:
  explicit WorkerPool(std::vector<Place> places);
  /// Finding the places takes time, so it is left until a pool is really made.
  explicit WorkerPool(const std::function<std::vector<Place>()>& findPlaces) : WorkerPool(findPlaces()) {}
  ~WorkerPool();

  /// Throws `std::system_error` if there is no worker and none can be started.
  void submit(Job& job, Task& task, const Partition& partition, const JobSpan& place);
  /// Lends the calling thread to the jobs in `wanted`. Returns when `status` is no longer positive, or when the thread
  /// has been of no use for a while and had better sleep.
  void help(const JobSpan& wanted, const std::atomic<int32_t>& status);
  /// Runs `task`, which must not throw, on the calling thread and on whichever workers are free.
  void runNow(Task& task, const Partition& partition);

 private:
  class Invitations;

  /// Returns its first seat.
  Seat& prepare(Job& job, Task& task, const Partition& partition, unsigned firstIndex) const;
  /// Returns the unit that has the invitation, or null if that has gone to the backlog.
  Unit* offer(Seat& seat, unsigned favourite);
  bool post(Unit& unit, uintptr_t message);
  /// Has some thread read the unit's message. Returns false if the system refuses one.
  bool rouse(Unit& unit);
  /// Unless it has started already.
  void startWorker(Unit& unit);
  void serve(Unit& unit);
  void takeSeat(Seat& seat, Unit* unit, Workspace& workspace);
  void vacate(Seat& seat);
  void setFree(Unit& unit);
  void trim(Unit& unit);
  void callToBacklog();
  Unit* borrow();
  void giveBack(Unit& unit);

  bool admitWholeTeam(Seat& first);
  void dismissWholeTeam(unsigned seats);

  const std::vector<Place> places_;
  const Splits splits_;
  std::vector<Unit> units_;

  std::atomic<bool> isStopping_ = false;

  Backlog backlog_;

  /// Two jobs that each need all their threads at once could each keep some that the other waits for.
  BriefMutex wholeTeamsMutex_;
  size_t seatsInWholeTeams_ = 0;
  std::deque<Seat*> waitingWholeTeams_;
};

}  // namespace weft::executors
