#include "icd/enqueue.h"

namespace weft::icd {

Enqueue::Enqueue(cl_command_queue queue, cl_uint waitCount, const cl_event* waitList, cl_event* event)
    : queue_(unwrap<Queue>(queue)), event_(event) {
  require(!queue_.isOnDevice(), CL_INVALID_COMMAND_QUEUE, "only kernels can enqueue on a device-side queue");
  for (cl_event handle : listOf(waitList, waitCount, CL_INVALID_EVENT_WAIT_LIST)) {
    require(find<Event>(handle) != nullptr, CL_INVALID_EVENT_WAIT_LIST, "the wait list has an invalid event");
    after_.push_back(&unwrap<Event>(handle, context()));
  }
}

void Enqueue::submit(cl_command_type type, std::unique_ptr<Work> work, cl_bool isBlocking) const {
  const Ref<Command> command = make<Command>(queue_, type, std::move(work));
  queue_.enqueue(*command, after_, {});
  if (isBlocking != CL_FALSE) {
    require(command->wait() == CL_COMPLETE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
            "a command that this one had to wait for failed");
    checkNothingFailed(queue_);
  }
  giveEvent(*command);
}

void Enqueue::submitFence(cl_command_type type, Queue::Fence fence) const {
  const Ref<Command> command = make<Command>(queue_, type, nullptr);
  queue_.enqueue(*command, after_, fence);
  giveEvent(*command);
}

void Enqueue::giveEvent(Command& command) const {
  if (event_ != nullptr) {
    *event_ = give(command);
  }
}

void checkNothingFailed(Queue& queue) {
  const cl_int code = queue.takeFailure();
  require(code == CL_SUCCESS, code, "an earlier command of the queue failed");
}

}  // namespace weft::icd
