#pragma once

#include <boost/intrusive/list.hpp>
#include <span>
#include <vector>

#include "platform/commands/command.h"

namespace weft::platform {

class Queue final : public ContextObject, public boost::intrusive::list_base_hook<> {
 public:
  static constexpr Kind kKind = Kind::Queue;

  /// How a command is ordered among the others of an out-of-order queue, beyond its wait list.
  struct Fence {
    bool followsEarlier = false;
    bool precedesLater = false;
  };

  struct Step {
    Ref<Command> command;
    Events after;
  };

  Queue(Context& context, Device& device, cl_command_queue_properties flags,
        std::vector<cl_queue_properties> properties);
  ~Queue() override;

  Device& device() const { return *device_; }
  cl_command_queue_properties flags() const { return flags_; }
  const std::vector<cl_queue_properties>& properties() const { return properties_; }
  bool isInOrder() const { return (flags_ & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }
  bool profiles() const { return (flags_ & CL_QUEUE_PROFILING_ENABLE) != 0; }
  bool isTimed() const { return isTimed_; }

  bool isOnDevice() const { return (flags_ & CL_QUEUE_ON_DEVICE) != 0; }
  /// Of a device-side queue, in bytes.
  uint64_t capacity() const;
  /// Takes some of that for as long as the result lives. Null if the queue is too full.
  std::shared_ptr<void> occupy(uint64_t bytes);

  /// Commands start as soon as they are ready, so there is nothing to flush.
  void enqueue(Command& command, const Events& after, Fence fence);
  /// The caller starts what becomes ready.
  void enqueue(Command& command, const Events& after, Fence fence, ReadyCommands& ready);
  /// No other thread's command comes between them.
  void enqueueTogether(std::span<const Step> steps);
  /// Waits for every command enqueued so far.
  void finish();
  /// Waits for those on any queue of a context that may use `memory`.
  static void finishUsersOf(const Context& context, const Extent& memory);

  /// A command that fails while nobody looks at its event is reported by the next call that blocks on its queue.
  void noteFailure(cl_int code) { failure_ = code; }
  cl_int takeFailure() { return failure_ == CL_SUCCESS ? CL_SUCCESS : failure_.exchange(CL_SUCCESS); }

  executors::BriefMutex& mutex() { return mutex_; }
  /// Needs that lock.
  void remove(Command& command);

  static void lockAll();
  static void unlockAll();
  /// Those of all queues that no longer wait for anything. Needs all locked.
  static std::vector<Command*> startedCommands();

 private:
  void linkTo(Command& command, const Events& after);
  void admit(Command& command, Fence fence, ReadyCommands& ready);
  /// The edges made so far point to the command, so it has to pass through the graph.
  void doom(Command& command);

  const Ref<Device> device_;
  const cl_command_queue_properties flags_;
  const std::vector<cl_queue_properties> properties_;
  const bool isTimed_;
  std::atomic<cl_int> failure_ = CL_SUCCESS;
  std::atomic<uint64_t> occupied_ = 0;

  executors::BriefMutex mutex_;
  boost::intrusive::list<Command> unfinished_;
  Command* barrier_ = nullptr;  ///< The latest unfinished command that precedes all later ones.
  uint64_t enqueued_ = 0;
};

}  // namespace weft::platform
