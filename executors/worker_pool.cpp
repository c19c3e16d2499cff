#include "executors/worker_pool.h"

#include <boost/container/static_vector.hpp>
#include <numeric>

#include "executors/shift.h"

namespace weft::executors {

namespace {

using namespace std::chrono_literals;

/// About twice what it costs to wake a thread.
constexpr Clock::duration kSpinTime = 100us;

/// The unit that this thread is watching, which is the best one for a job that it submits.
thread_local const Unit* ownUnit = nullptr;
/// The unit that this thread keeps busy while it ends a job. That may block, so no other thread may count on the unit,
/// but a job that follows from the one that ends should wake no other.
thread_local Unit* finishingUnit = nullptr;

class WaitedJob final : public Job {
 public:
  void wait() const {
    while (!spinUntil(kSpinTime, [&] { return hasEnded_.load(); })) {
      std::this_thread::sleep_for(kSpinTime);
    }
  }

 private:
  void begin() override {}
  void end(const std::exception_ptr& /*failure*/) override { hasEnded_ = true; }

  std::atomic<bool> hasEnded_ = false;
};

}  // namespace

/// The seats that one thread has offered to others.
class WorkerPool::Invitations {
 public:
  Invitations(WorkerPool& pool, Seat& own) : pool_(pool), own_(own) {}

  /// Halves the crew again and again, and hands over each half that this thread's own seat is not in.
  void recruit() {
    for (unsigned first = own_.firstOfCrew, end = own_.endOfCrew; end - first > 1;) {
      const unsigned middle = std::midpoint(end, first);
      own_.index < middle ? invite(middle, std::exchange(end, middle)) : invite(std::exchange(first, middle), middle);
    }
  }

  void invite(unsigned first, unsigned end) {
    Seat& seat = own_.job->seat(first);
    seat.job = own_.job;
    seat.sponsor = &own_;
    seat.firstOfCrew = seat.index = first;
    seat.endOfCrew = end;
    seat.occupants.store(1, std::memory_order_relaxed);
    own_.occupants.fetch_add(1, std::memory_order_relaxed);
    try {
      sent_.push_back({&seat, pool_.offer(seat, first)});
    } catch (const std::bad_alloc&) {
      own_.occupants.fetch_sub(1, std::memory_order_relaxed);  // Those who are there will get to every part.
    }
  }

  void withdraw() {
    for (const auto& [seat, unit] : sent_) {
      const bool wasWaiting = unit != nullptr && unit->change(Unit::invitationTo(seat), Unit::kBusy);
      if (wasWaiting) {
        pool_.setFree(*unit);
      }
      if (wasWaiting || pool_.backlog_.remove(seat)) {
        own_.occupants.fetch_sub(1, std::memory_order_relaxed);
      }
    }
  }

 private:
  WorkerPool& pool_;
  Seat& own_;
  boost::container::static_vector<std::pair<Seat*, Unit*>, 34> sent_;
};

WorkerPool::WorkerPool(std::vector<Place> places)
    : places_(std::move(places)), splits_(places_), units_(places_.size()) {}

WorkerPool::~WorkerPool() {
  isStopping_ = true;
  for (Unit& unit : units_) {
    unit.alarm.raise();
    // No worker starts after this. One that has just done so may be waiting for the lock, so it is joined without.
    std::unique_lock lock(unit.starting);
    unit.hasThread = true;
    lock.unlock();
    unit.thread.reset();
  }
}

void WorkerPool::submit(Job& job, Task& task, const Partition& partition, const JobSpan& place) {
  // With one worker every job ends, whatever the system says to the rest.
  startWorker(units_.front());
  const bool isOwn = std::less_equal()(&units_.front(), ownUnit) && std::less_equal()(ownUnit, &units_.back());
  const unsigned favourite = isOwn ? ownUnit - units_.data() : 0;
  job.place_ = place;
  Seat& first = prepare(job, task, partition, favourite);
  if (job.partition_.needsWholeTeam && !admitWholeTeam(first)) {
    return;
  }
  if (finishingUnit == &units_[favourite] && backlog_.isEmpty()) {
    std::exchange(finishingUnit, nullptr)->mailbox = Unit::invitationTo(&first);
  } else {
    offer(first, favourite);
  }
}

Seat& WorkerPool::prepare(Job& job, Task& task, const Partition& partition, unsigned firstIndex) const {
  job.task_ = &task;
  job.partition_ = partition;
  job.partition_.width = std::max<uint64_t>(1, std::min<uint64_t>({partition.width, partition.parts, units_.size()}));
  job.partition_.needsWholeTeam &= job.partition_.width > 1;
  const unsigned sharers = job.sharers_ = std::min(job.partition_.width, partition.paidFor);
  job.team_ = std::vector<Job::TeamSeat>(sharers > 1 ? sharers : 0);
  // The same parts go to the same worker in launch after launch. All of an ordered job is in the first share.
  uint64_t next = 0;
  for (unsigned index = 0; index < sharers; ++index) {
    job.seat(index).next.store(next, std::memory_order_relaxed);
    next =
        partition.isOrdered ? partition.parts : next + partition.parts / sharers + (index < partition.parts % sharers);
    job.seat(index).end = next;
  }
  const unsigned index = firstIndex < sharers ? firstIndex : 0;
  Seat& first = job.seat(index);
  first.job = &job;
  first.index = index;
  first.endOfCrew = sharers;
  first.occupants.store(1, std::memory_order_relaxed);
  return first;
}

Unit* WorkerPool::offer(Seat& seat, unsigned favourite) {
  for (size_t step = 0; step < units_.size(); ++step) {
    if (Unit& unit = units_[(favourite + step) % units_.size()]; post(unit, Unit::invitationTo(&seat))) {
      return &unit;
    }
  }
  backlog_.add(seat, seat.job->partition_.needsWholeTeam);
  callToBacklog();
  return nullptr;
}

bool WorkerPool::post(Unit& unit, uintptr_t message) {
  return unit.change(Unit::kFree, message) && (rouse(unit) || !unit.change(message, Unit::kFree));
}

/// A unit that falls free meanwhile looks at the backlog by itself.
void WorkerPool::callToBacklog() {
  if (!backlog_.isEmpty()) {
    std::ignore = std::ranges::any_of(units_, [&](Unit& unit) { return post(unit, Unit::kSeeBacklog); });
  }
}

bool WorkerPool::rouse(Unit& unit) {
  if (unit.isLent) {
    return true;
  }
  try {
    startWorker(unit);
  } catch (const std::exception&) {
    return false;
  }
  if (unit.isAsleep) {
    unit.alarm.raise();
  }
  return true;
}

void WorkerPool::startWorker(Unit& unit) {
  if (!unit.hasThread.load(std::memory_order_acquire)) {
    const std::lock_guard lock(unit.starting);
    if (!unit.hasThread) {
      unit.thread.emplace(Thread::Options{"weft-worker", kWorkerStackBytes, places_[&unit - units_.data()].cpus},
                          [this, &unit] { serve(unit); });
      unit.hasThread = true;
    }
  }
}

void WorkerPool::serve(Unit& unit) {
  ownUnit = &unit;
  const auto isCalled = [&] { return unit.hasMessage() && !unit.isLent; };
  while (!isStopping_) {
    if (const uintptr_t message = isCalled() ? unit.accept() : Unit::kFree; message != Unit::kFree) {
      Seat* seat = Unit::seatIn(message);
      if (seat == nullptr) {
        seat = backlog_.take([](const Seat&) { return true; });
        if (seat != nullptr) {
          callToBacklog();
        }
      }
      seat != nullptr ? takeSeat(*seat, &unit, unit.workspace) : setFree(unit);
    } else if (!spinUntil(kSpinTime, [&] { return unit.hasMessage() || unit.isLent; }) || unit.isLent) {
      if (!unit.isLent) {
        trim(unit);
      }
      const uint32_t seen = unit.alarm.count();
      unit.isAsleep = true;
      if (!isCalled() && !isStopping_) {
        unit.alarm.awaitChange(seen);
      }
      unit.isAsleep = false;
    }
  }
}

void WorkerPool::setFree(Unit& unit) {
  unit.mailbox = Unit::kFree;

  if (!backlog_.isEmpty()) {
    post(unit, Unit::kSeeBacklog);
  }
}

void WorkerPool::trim(Unit& unit) {
  if (unit.change(Unit::kFree, Unit::kBusy)) {
    unit.workspace.trim();
    setFree(unit);
  }
}

void WorkerPool::takeSeat(Seat& seat, Unit* unit, Workspace& workspace) {
  Job& job = *seat.job;
  Invitations invitations(*this, seat);
  const auto reinforce = [&] {
    job.reinforcements_ = std::vector<Job::TeamSeat>(job.partition_.width - job.sharers_);
    invitations.invite(job.sharers_, job.partition_.width);
  };
  const bool isFirst = seat.sponsor == nullptr;
  if (isFirst) {
    job.begin();
  }
  invitations.recruit();
  Shift(seat, workspace, splits_,
        isFirst && job.sharers_ < job.partition_.width ? std::function<void()>(reinforce) : nullptr)
      .work();
  invitations.withdraw();
  Unit* outer = std::exchange(finishingUnit, unit);
  vacate(seat);
  if (Unit* idle = std::exchange(finishingUnit, outer)) {
    setFree(*idle);
  }
}

void WorkerPool::vacate(Seat& seat) {
  if (seat.occupants.fetch_sub(1, std::memory_order_acq_rel) > 1) {
    return;
  }
  const Clock::rep time = seat.time.load(std::memory_order_relaxed);
  if (seat.sponsor != nullptr) {
    seat.sponsor->time.fetch_add(time, std::memory_order_relaxed);
    vacate(*seat.sponsor);
    return;
  }
  Job& job = *seat.job;
  job.task_->account(Clock::duration(time));
  if (job.partition_.needsWholeTeam) {
    dismissWholeTeam(job.partition_.width);
  }
  job.end(std::exchange(job.failure_, nullptr));
}

bool WorkerPool::admitWholeTeam(Seat& first) {
  const std::lock_guard lock(wholeTeamsMutex_);
  if (!waitingWholeTeams_.empty() || seatsInWholeTeams_ + first.job->partition_.width > units_.size()) {
    waitingWholeTeams_.push_back(&first);
    return false;
  }
  seatsInWholeTeams_ += first.job->partition_.width;
  return true;
}

void WorkerPool::dismissWholeTeam(unsigned seats) {
  std::unique_lock lock(wholeTeamsMutex_);
  seatsInWholeTeams_ -= seats;
  while (!waitingWholeTeams_.empty() &&
         seatsInWholeTeams_ + waitingWholeTeams_.front()->job->partition_.width <= units_.size()) {
    Seat& first = *waitingWholeTeams_.front();
    waitingWholeTeams_.pop_front();
    seatsInWholeTeams_ += first.job->partition_.width;
    lock.unlock();
    offer(first, first.index);
    lock.lock();
  }
}

/// Invitations go to the first free units, so one that has not been taken up yet is met before them.
Unit* WorkerPool::borrow() {
  const auto found = std::ranges::find_if(
      units_, [](Unit& unit) { return unit.mailbox.load() != Unit::kBusy && !unit.isLent.exchange(true); });
  return found != units_.end() ? &*found : nullptr;
}

void WorkerPool::giveBack(Unit& unit) {
  unit.isLent = false;
  if (unit.hasMessage() && !rouse(unit)) {
    const uintptr_t message = unit.accept();
    if (Seat* seat = Unit::seatIn(message)) {
      backlog_.add(*seat, seat->job->partition_.needsWholeTeam);
    }
    if (message != Unit::kFree) {
      unit.mailbox = Unit::kFree;
      callToBacklog();
    }
  }
}

void WorkerPool::help(const JobSpan& wanted, const std::atomic<int32_t>& status) {
  const auto isOver = [&] { return status.load(std::memory_order_acquire) <= 0; };
  const auto isWanted = [&](const Seat& seat) {
    return seat.job->partition_.suitsHostThread && wanted.contains(seat.job->place_);
  };
  Unit* unit = borrow();
  if (unit == nullptr) {
    // Unless there is a core to spare, spinning would take one from a worker.
    spinUntil(units_.size() == 1 ? kSpinTime : Clock::duration(), isOver);
    return;
  }
  const Unit* outer = std::exchange(ownUnit, unit);
  std::optional<DefaultFloatingPoint> floatingPoint;
  while (spinUntil(kSpinTime, [&] { return isOver() || unit->hasMessage(); }) && !isOver()) {
    const uintptr_t message = unit->accept();
    if (message == Unit::kFree) {
      continue;
    }
    Seat* seat = message == Unit::kSeeBacklog ? backlog_.take(isWanted) : Unit::seatIn(message);
    if (seat == nullptr || !isWanted(*seat)) {
      unit->mailbox = message;
      break;
    }
    callToBacklog();
    if (!floatingPoint) {
      floatingPoint.emplace();
    }
    takeSeat(*seat, unit, unit->workspace);
  }
  if (floatingPoint) {
    trim(*unit);
  }
  ownUnit = outer;
  giveBack(*unit);
}

void WorkerPool::runNow(Task& task, const Partition& partition) {
  WaitedJob job;
  Workspace workspace;
  takeSeat(prepare(job, task, partition, 0), nullptr, workspace);
  job.wait();
}

}  // namespace weft::executors
