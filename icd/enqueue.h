#pragma once

#include "icd/boundary.h"
#include "platform/commands/queue.h"

namespace weft::icd {

/// What every `clEnqueue*` has in common: a queue, a wait list, and perhaps a place for an event.
class Enqueue {
 public:
  Enqueue(cl_command_queue queue, cl_uint waitCount, const cl_event* waitList, cl_event* event);

  Queue& queue() const { return queue_; }
  Context& context() const { return queue_.context(); }
  const Events& waitList() const { return after_; }

  /// `work` may be null.
  void submit(cl_command_type type, std::unique_ptr<Work> work, cl_bool isBlocking = CL_FALSE) const;
  void submitFence(cl_command_type type, Queue::Fence fence) const;
  void giveEvent(Command& command) const;

 private:
  Queue& queue_;
  Events after_;
  cl_event* event_;
};

/// Throws the failure of a command that nobody was watching, if there was one.
void checkNothingFailed(Queue& queue);

}  // namespace weft::icd
