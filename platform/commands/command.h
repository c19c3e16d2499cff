#pragma once

#include <boost/intrusive/list_hook.hpp>
#include <forward_list>
#include <optional>

#include "platform/commands/event.h"
#include "platform/commands/work.h"
#include "platform/error.h"

namespace weft::platform {

class Queue;

/// An enqueued command, which is its own event. The graph keeps it alive until it has ended.
class Command final : public Event, public boost::intrusive::list_base_hook<>, private executors::Job {
 public:
  struct Times {
    Clock::time_point queued;
    Clock::time_point submitted;
    Clock::time_point started;
    Clock::time_point ended;
    Clock::time_point completed;  ///< Its children have ended too.
  };

  /// `work` may be null.
  Command(Queue& queue, cl_command_type type, std::unique_ptr<Work> work);
  ~Command() override;

  Command* command() override { return this; }
  Queue& queue() const { return *queue_; }
  /// Measured if the queue profiles.
  Times times() const;
  /// Makes this command, which must depend on `first`, report its times as if the two were one.
  void measureFrom(Command& first) { first_ = first; }
  /// Writes two counts of nanoseconds from its start, to its end and to that of its children. They are there before
  /// anybody sees it complete, or at once if it has.
  void writeDurationsTo(uint64_t* place);

  cl_int poll() override;
  cl_int wait() override;

  /// Starts ready commands, and those that become ready as a result. A chain may be any length, so it does not recurse.
  static void startAll(ReadyCommands& ready);
  /// For when a `fork` has stopped waiting for it, so that the next does not wait again. Both need the graph's lock.
  void markAsLong() { isLong_ = true; }
  bool isLong() const { return isLong_; }
  /// Fails a command whose threads are gone.
  void abandon(const Error& error);

 private:
  friend class Event;
  friend class Queue;
  friend class ReadyCommands;

  /// Needs the lock of `event`.
  void dependOn(Event& event);
  /// Returns whether the command is now ready.
  bool unblock(cl_int status);

  bool mayUse(const Extent& memory);
  std::unique_ptr<Work> takeWork();
  void awaitEnd();
  /// Returns the final status if there is nothing to wait for.
  std::optional<cl_int> start();
  void prepareProfile(bool isBrief);
  cl_int runHere(uint64_t parts);
  /// These two return the final status.
  cl_int conclude();
  cl_int statusAfter(const std::exception_ptr& failure);
  /// Enqueues the work's children. If there are any, the command becomes ready once more when they have ended.
  bool awaitChildren(ReadyCommands& ready);
  cl_int statusOfChildren();
  void writeDurations();
  void finish(cl_int status, ReadyCommands& ready);
  void finishAndContinue(cl_int status);

  void begin() override;
  void end(const std::exception_ptr& failure) override;

  const Ref<Queue> queue_;
  std::unique_ptr<Work> work_;
  Command* nextReady_ = nullptr;
  uint64_t position_ = 0;
  std::atomic<uint32_t> blockers_ = 1;  ///< One stands for its being enqueued.
  executors::BriefMutex workMutex_;     ///< Keeps `work_` from going while another thread asks what it uses.
  std::atomic<bool> isDoomed_ = false;
  bool isLong_ = false;
  bool awaitsChildren_ = false;
  bool followsAll_ = false;  ///< It depends on every command before it in its queue.
  const bool isTimed_;
  bool isProfiled_ = false;  ///< Its span is to be timed for `weft profile`.
  Times times_;
  Ref<Command> first_;
  std::forward_list<uint64_t*> durationPlaces_;  ///< Under the graph's lock.
};

}  // namespace weft::platform
