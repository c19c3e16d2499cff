#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <list>

#include "platform/commands/graph.h"
#include "platform/context.h"

namespace weft::platform {

class Command;
class Event;

using Events = boost::container::small_vector<Event*, 4>;

/// Commands that wait for nothing any more. A command must end even when memory has run out, so this allocates none.
class ReadyCommands {
 public:
  void push(Command& command);
  /// The oldest, or null.
  Command* pop();

 private:
  Command* oldest_ = nullptr;
  Command* newest_ = nullptr;
};

class Event : public ContextObject {
 public:
  static constexpr Kind kKind = Kind::Event;

  cl_command_type type() const { return type_; }
  /// Null for a user event.
  virtual Command* command() { return nullptr; }

  /// The status, for the application to see.
  virtual cl_int poll();
  /// Returns `CL_COMPLETE` or an error.
  virtual cl_int wait();

  /// `callback` is given `status` once that is reached, or the error with which the event ends.
  void addCallback(cl_int status, std::function<void(cl_int)> callback);

 protected:
  struct Callback {
    cl_int status;
    std::function<void(cl_int)> function;
  };
  /// Each with the status that it is to be given.
  using Calls = std::list<Callback>;

  Event(Context& context, cl_command_type type, cl_int status, executors::BriefMutex& mutex)
      : ContextObject(kKind, context), status_(status), mutex_(mutex), type_(type) {}

  /// Moves to a status short of completion.
  void advance(cl_int status);
  /// Ends the event and unlocks. Adds to `ready` the commands that waited for it alone. Returns the callbacks now due.
  Calls settle(cl_int status, GraphLock& lock, ReadyCommands& ready);
  /// Runs them on the callback thread, since this one may be a worker or hold locks of the application's.
  void post(Calls calls);

  std::atomic<cl_int> status_;
  executors::BriefMutex& mutex_;

 private:
  friend class Command;
  friend class Queue;

  Calls takeDueCallbacks();

  const cl_command_type type_;
  executors::Signal settled_;
  bool hasSleepers_ = false;
  std::atomic<bool> hasCallbacks_ = false;
  boost::container::small_vector<Command*, 2> dependants_;
  Calls callbacks_;
};

class UserEvent final : public Event {
 public:
  explicit UserEvent(Context& context) : Event(context, CL_COMMAND_USER, CL_SUBMITTED, userEventMutex()) {}

  void finish(cl_int status);
};

}  // namespace weft::platform
