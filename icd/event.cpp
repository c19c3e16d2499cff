#include "icd/device.h"
#include "icd/enqueue.h"
#include "icd/reply.h"

namespace weft::icd {
namespace {

void describeEvent(Event& event, cl_event_info query, const Reply& reply) {
  switch (query) {
    case CL_EVENT_COMMAND_QUEUE:
      return reply.object(event.command() != nullptr ? &event.command()->queue() : nullptr);
    case CL_EVENT_CONTEXT:
      return reply.object(&event.context());
    case CL_EVENT_COMMAND_TYPE:
      return reply.as<cl_command_type>(event.type());
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      return reply.as<cl_int>(event.poll());
    case CL_EVENT_REFERENCE_COUNT:
      return reply.as<cl_uint>(referenceCount(event));
    default:
      Reply::unknown();
  }
}

Clock::time_point timeOf(const Command::Times& times, cl_profiling_info query) {
  switch (query) {
    case CL_PROFILING_COMMAND_QUEUED:
      return times.queued;
    case CL_PROFILING_COMMAND_SUBMIT:
      return times.submitted;
    case CL_PROFILING_COMMAND_START:
      return times.started;
    case CL_PROFILING_COMMAND_END:
      return times.ended;
    case CL_PROFILING_COMMAND_COMPLETE:
      return times.completed;
    default:
      Reply::unknown();
  }
}

}  // namespace

extern "C" {

cl_event clCreateUserEvent(cl_context context, cl_int* code) {
  return guarded(code, [&] { return give(*make<UserEvent>(unwrap<Context>(context))); });
}

cl_int clSetUserEventStatus(cl_event handle, cl_int status) {
  return guarded([&] {
    Event& event = unwrap<Event>(handle);
    require(event.command() == nullptr, CL_INVALID_EVENT, "not a user event");
    require(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status must be CL_COMPLETE or negative");
    static_cast<UserEvent&>(event).finish(status);
  });
}

cl_int clRetainEvent(cl_event handle) { return retainHandle<Event>(handle); }

cl_int clReleaseEvent(cl_event handle) { return releaseHandle<Event>(handle); }

cl_int clWaitForEvents(cl_uint count, const cl_event* handles) {
  return guarded([&] {
    require(count > 0 && handles != nullptr, CL_INVALID_VALUE, "no events are given");
    // A callback may release an event, and with it the context, while this thread waits.
    const Ref<Context> context = unwrap<Event>(handles[0]).context();
    boost::container::small_vector<Ref<Event>, 4> events;
    for (cl_event handle : std::span(handles, count)) {
      events.emplace_back(unwrap<Event>(handle, *context));
    }
    bool hasFailed = false;
    // The last is likely to end last, and then this thread sleeps only once.
    std::ranges::reverse(events);
    for (const Ref<Event>& event : events) {
      hasFailed |= event->wait() != CL_COMPLETE;
    }
    contextOfCall = nullptr;
    require(!hasFailed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event ended with an error");
  });
}

cl_int clGetEventInfo(cl_event handle, cl_event_info query, size_t capacity, void* value, size_t* size) {
  return guarded([&] { describeEvent(unwrap<Event>(handle), query, {capacity, value, size}); });
}

cl_int clGetEventProfilingInfo(cl_event handle, cl_profiling_info query, size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    Command* command = unwrap<Event>(handle).command();
    require(command != nullptr && command->queue().profiles() && command->poll() == CL_COMPLETE,
            CL_PROFILING_INFO_NOT_AVAILABLE, "only a completed command of a profiling queue has times");
    Reply(capacity, value, size).as<cl_ulong>(nanoseconds(timeOf(command->times(), query)));
  });
}

cl_int clSetEventCallback(cl_event handle, cl_int status, void(CL_CALLBACK* notify)(cl_event, cl_int, void*),
                          void* userData) {
  return guarded([&] {
    Event& event = unwrap<Event>(handle);
    require(notify != nullptr, CL_INVALID_VALUE, "the callback is null");
    require(status >= CL_COMPLETE && status <= CL_SUBMITTED, CL_INVALID_VALUE,
            "no callback can be set for that status");
    event.addCallback(status, [=](cl_int reached) { notify(handle, reached, userData); });
  });
}

}  // extern "C"
}  // namespace weft::icd
