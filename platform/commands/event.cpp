#include "platform/commands/event.h"

#include "platform/commands/command.h"
#include "platform/service_threads.h"

namespace weft::platform {

cl_int Event::poll() { return status_; }

cl_int Event::wait() {
  if (status_ > CL_COMPLETE) {
    GraphLock lock;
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
  GraphLock lock;
  callbacks_.push_back({status, std::move(callback)});
  hasCallbacks_ = true;
  const Calls due = takeDueCallbacks();
  lock.unlock();
  post(due);
}

void Event::advance(cl_int status) {
  status_ = status;
  if (hasCallbacks_) {
    GraphLock lock;
    const Calls due = takeDueCallbacks();
    lock.unlock();
    post(due);
  }
}

Event::Calls Event::settle(cl_int status, GraphLock& lock, Commands& ready) {
  for (Command* dependant : dependants_) {
    if (dependant->unblock(status)) {
      ready.push_back(dependant);
    }
  }
  dependants_.clear();
  status_.store(status, std::memory_order_release);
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
  const auto isDue = [&](const Callback& callback) { return reached <= callback.status; };
  Calls due;
  for (Callback& callback : callbacks_) {
    if (isDue(callback)) {
      due.emplace_back([self = Ref(this), function = std::move(callback.function),
                        status = reached < 0 ? reached : callback.status] { function(status); });
    }
  }
  std::erase_if(callbacks_, isDue);
  return due;
}

void Event::post(const Calls& calls) {
  for (const auto& call : calls) {
    try {
      postCallback(call);
    } catch (const std::exception&) {
      call();
    }
  }
}

void UserEvent::finish(cl_int status) {
  recoverFromFork();
  const Ref<Event> self(this);
  Commands ready;
  GraphLock lock;
  require(status_ > CL_COMPLETE, CL_INVALID_OPERATION, "the event's status has already been set");
  const Calls due = settle(status, lock, ready);
  Command::startAll(ready);
  for (const auto& call : due) {
    call();
  }
}

}  // namespace weft::platform
