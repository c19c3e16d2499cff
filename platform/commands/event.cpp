#include "platform/commands/event.h"

#include "platform/callbacks.h"
#include "platform/commands/command.h"
#include "platform/service_threads.h"

namespace weft::platform {
namespace {

/// Counts the callbacks of user events that are running on this thread, one within another.
class CallbackLevel {
 public:
  CallbackLevel() { ++depth; }
  CallbackLevel(const CallbackLevel&) = delete;
  CallbackLevel& operator=(const CallbackLevel&) = delete;
  ~CallbackLevel() { --depth; }

  static bool isDeepest() { return depth == 64; }

 private:
  static inline thread_local unsigned depth = 0;
};

}  // namespace

void ReadyCommands::push(Command& command) {
  (oldest_ == nullptr ? oldest_ : newest_->nextReady_) = &command;
  newest_ = &command;
}

Command* ReadyCommands::pop() {
  // The link is cleared, since a command that has children becomes ready twice.
  return oldest_ != nullptr ? std::exchange(oldest_, std::exchange(oldest_->nextReady_, nullptr)) : nullptr;
}

cl_int Event::poll() { return status_; }

cl_int Event::wait() {
  if (status_ > CL_COMPLETE) {
    GraphLock lock(mutex_);
    if (status_ > CL_COMPLETE) {
      hasSleepers_ = true;
      lock.unlock();
      settled_.awaitChange(0);
    }
  }
  return status_;
}

void Event::addCallback(cl_int status, std::function<void(cl_int)> callback) {
  recoverFromFork();
  GraphLock lock(mutex_);
  callbacks_.push_back({status, std::move(callback)});
  hasCallbacks_ = true;
  Calls due = takeDueCallbacks();
  lock.unlock();
  post(std::move(due));
}

void Event::advance(cl_int status) {
  status_ = status;
  if (hasCallbacks_) {
    GraphLock lock(mutex_);
    Calls due = takeDueCallbacks();
    lock.unlock();
    post(std::move(due));
  }
}

Event::Calls Event::settle(cl_int status, GraphLock& lock, ReadyCommands& ready) {
  // First, since a dependant in another queue may start and end as soon as it is unblocked.
  status_.store(status, std::memory_order_release);
  for (Command* dependant : dependants_) {
    if (dependant->unblock(status)) {
      ready.push(*dependant);
    }
  }
  dependants_.clear();
  Calls due = takeDueCallbacks();
  const bool hasSleepers = hasSleepers_;
  lock.unlock();
  if (hasSleepers) {
    settled_.raise();
  }
  return due;
}

Event::Calls Event::takeDueCallbacks() {
  const cl_int reached = status_;
  Calls due;
  for (auto next = callbacks_.begin(); next != callbacks_.end();) {
    if (const auto callback = next++; reached <= callback->status) {
      callback->status = reached < 0 ? reached : callback->status;
      due.splice(due.end(), callbacks_, callback);
    }
  }
  return due;
}

void Event::post(Calls calls) {
  for (Callback& call : calls) {
    deliver(postCallback, [self = Ref(this), call = std::move(call)] { call.function(call.status); });
  }
}

void UserEvent::finish(cl_int status) {
  recoverFromFork();
  const Ref<Event> self(this);
  ReadyCommands ready;
  GraphLock lock(mutex_);
  require(status_ > CL_COMPLETE, CL_INVALID_OPERATION, "the event's status has already been set");
  Calls due = settle(status, lock, ready);
  Command::startAll(ready);
  // In a chain of events that complete each other, the stack would grow with each.
  if (CallbackLevel::isDeepest()) {
    post(std::move(due));
    return;
  }
  const CallbackLevel level;
  for (const Callback& call : due) {
    call.function(call.status);
  }
}

}  // namespace weft::platform
