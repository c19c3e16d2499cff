#include "platform/commands/command.h"

#include "platform/callbacks.h"
#include "platform/commands/children.h"
#include "platform/commands/queue.h"
#include "platform/reporting/log.h"
#include "platform/reporting/trace.h"
#include "platform/service_threads.h"
#include "platform/settings.h"

namespace weft::platform {

Command::Command(Queue& queue, cl_command_type type, std::unique_ptr<Work> work)
    : Event(queue.context(), type, CL_QUEUED, queue.mutex()),
      queue_(queue),
      work_(std::move(work)),
      isTimed_(queue.isTimed()) {
  if (isTimed_) {
    times_.queued = Clock::now();
  }
}

Command::~Command() = default;

Command::Times Command::times() const {
  Times times = first_ ? first_->times_ : times_;
  times.ended = times_.ended;
  times.completed = std::max(times_.ended, times_.completed);
  return times;
}

void Command::writeDurationsTo(uint64_t* place) {
  const GraphLock lock(mutex_);
  durationPlaces_.push_front(place);
  if (status_ <= CL_COMPLETE) {
    writeDurations();
  }
}

void Command::writeDurations() {
  for (; !durationPlaces_.empty(); durationPlaces_.pop_front()) {
    const Times measured = times();
    durationPlaces_.front()[0] = std::chrono::nanoseconds(measured.ended - measured.started).count();
    durationPlaces_.front()[1] = std::chrono::nanoseconds(measured.completed - measured.started).count();
  }
}

cl_int Command::poll() {
  recoverFromFork();
  const cl_int status = status_;
  if (status < 0) {
    queue_->takeFailure();
  }
  return status;
}

cl_int Command::wait() {
  recoverFromFork();
  awaitEnd();
  return poll();
}

bool Command::mayUse(const Extent& memory) {
  const std::lock_guard lock(workMutex_);
  return work_ && work_->mayUse(memory);
}

std::unique_ptr<Work> Command::takeWork() {
  const std::lock_guard lock(workMutex_);
  return std::move(work_);
}

void Command::awaitEnd() {
  if (status_ > CL_COMPLETE && queue_->device().acceptsHostThreads() && executors::hasRoomForJobs()) {
    try {
      // Only with what it has to wait for anyway: other work might keep this thread long after the command has ended.
      queue_->device().pool().help({queue_.get(), followsAll_ ? 0 : position_, position_}, status_);
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the workers do without its help.
    }
  }
  Event::wait();
}

void Command::dependOn(Event& event) {
  if (event.status_ > CL_COMPLETE) {
    event.dependants_.push_back(this);
    ++blockers_;
  } else if (event.status_ < 0) {
    isDoomed_ = true;
  }
}

bool Command::unblock(cl_int status) {
  if (status < 0) {
    isDoomed_ = true;
  }
  return --blockers_ == 0;
}

void Command::startAll(ReadyCommands& ready) {
  while (Command* command = ready.pop()) {
    if (const std::optional<cl_int> status = command->start()) {
      command->finish(*status, ready);
    }
  }
}

std::optional<cl_int> Command::start() {
  if (awaitsChildren_) {
    return statusOfChildren();
  }
  if (isDoomed_) {
    return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  }
  if (isTimed_) {
    times_.submitted = Clock::now();
  }
  try {
    const Device& device = queue_->device();
    const Placement placement = work_ ? work_->place(device.computeUnits()) : AtOnce{};
    if (settings().profiles && work_) {
      prepareProfile(std::holds_alternative<AtOnce>(placement));
    }
    if (const auto* atOnce = std::get_if<AtOnce>(&placement)) {
      return runHere(atOnce->parts);
    }
    advance(CL_SUBMITTED);
    if (const auto* partition = std::get_if<executors::Partition>(&placement)) {
      device.pool().submit(*this, *work_, *partition, {queue_.get(), position_, position_});
    } else {
      postHostFunction([this] { finishAndContinue(runHere(1)); });
    }
    return std::nullopt;
  } catch (...) {
    return statusAfter(std::current_exception());
  }
}

void Command::prepareProfile(bool isBrief) {
  const std::optional<Span> span = work_->span();
  isProfiled_ = span && !(isBrief && profileWithoutTimes(*span));
}

cl_int Command::runHere(uint64_t parts) {
  begin();
  try {
    if (work_) {
      executors::Workspace workspace;
      work_->run({0, parts}, workspace);
    }
    return conclude();
  } catch (...) {
    return statusAfter(std::current_exception());
  }
}

void Command::begin() {
  if (isTimed_ || isProfiled_) {
    times_.started = Clock::now();
  }
  advance(CL_RUNNING);
}

void Command::end(const std::exception_ptr& failure) { finishAndContinue(failure ? statusAfter(failure) : conclude()); }

cl_int Command::conclude() {
  if (isTimed_ || isProfiled_) {
    times_.ended = Clock::now();
  }
  try {
    if (work_) {
      work_->conclude(times_.ended - times_.started);
      if (std::optional<Span> span = isProfiled_ ? work_->span() : std::nullopt) {
        span->start = times_.started;
        span->end = times_.ended;
        profileSpan(*span);
      }
      if (const std::string_view name = work_->name(); !name.empty()) {
        traceSpan("command", name, times_.started, times_.ended);
      }
    }
    return CL_COMPLETE;
  } catch (...) {
    return statusAfter(std::current_exception());
  }
}

cl_int Command::statusAfter(const std::exception_ptr& failure) {
  const Error error = Error::from(failure);
  reportLater(context(), "a command failed", error);
  queue_->noteFailure(error.code());
  return error.code();
}

void Command::abandon(const Error& error) {
  // It was left in an unknown state.
  [[maybe_unused]] const Work* leaked = takeWork().release();
  end(std::make_exception_ptr(error));
}

bool Command::awaitChildren(ReadyCommands& ready) {
  const Children* children = work_ && !awaitsChildren_ ? work_->children() : nullptr;
  if (children == nullptr || children->steps().empty()) {
    return false;
  }
  awaitsChildren_ = true;
  ++blockers_;
  // These edges come first, since a command's first needs no memory.
  for (const Queue::Step& child : children->steps()) {
    const GraphLock lock(child.command->mutex_);
    dependOn(*child.command);
  }
  for (const Queue::Step& child : children->steps()) {
    child.command->queue().enqueue(*child.command, child.after, {}, ready);
  }
  if (unblock(CL_COMPLETE)) {
    ready.push(*this);
  }
  return true;
}

cl_int Command::statusOfChildren() {
  if (isTimed_) {
    times_.completed = Clock::now();
  }
  if (isDoomed_) {
    queue_->noteFailure(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  }
  return isDoomed_ ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE;
}

void Command::finish(cl_int status, ReadyCommands& ready) {
  if (status == CL_COMPLETE && awaitChildren(ready)) {
    return;
  }
  const DestructionElsewhere elsewhere;
  takeWork().reset();
  GraphLock lock(mutex_);
  // Whoever sees the command end may release the context or exit before this thread has handed on the callbacks.
  std::optional<DueCallback> due;
  if (hasCallbacks_ || context().hasDestructorCallbacks()) {
    due.emplace();
  }
  writeDurations();
  queue_->remove(*this);
  post(settle(status, lock, ready));
  release();
}

void Command::finishAndContinue(cl_int status) {
  ReadyCommands ready;
  finish(status, ready);
  startAll(ready);
}

}  // namespace weft::platform
