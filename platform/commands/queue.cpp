#include "platform/commands/queue.h"

#include "platform/settings.h"

namespace weft::platform {
namespace {

boost::intrusive::list<Queue> allQueues;

}  // namespace

Queue::Queue(Context& context, Device& device, cl_command_queue_properties flags,
             std::vector<cl_queue_properties> properties)
    : ContextObject(kKind, context),
      device_(device),
      flags_(flags),
      properties_(std::move(properties)),
      isTimed_(profiles() || settings().profiles || !settings().launchLogFile.empty() ||
               !settings().traceFile.empty()) {
  const GraphLock lock;
  allQueues.push_back(*this);
}

Queue::~Queue() {
  const GraphLock lock;
  allQueues.erase(allQueues.iterator_to(*this));
}

void Queue::enqueue(Command& command, const Events& after, Fence fence) {
  recoverFromFork();
  ReadyCommands ready;
  GraphLock lock;
  admit(command, after, fence, ready);
  lock.unlock();
  Command::startAll(ready);
}

void Queue::enqueueTogether(std::span<const Step> steps) {
  recoverFromFork();
  ReadyCommands ready;
  GraphLock lock;
  for (const Step& step : steps) {
    admit(*step.command, step.after, {}, ready);
  }
  lock.unlock();
  Command::startAll(ready);
}

void Queue::admit(Command& command, const Events& after, Fence fence, ReadyCommands& ready) {
  command.followsAll_ = isInOrder() || fence.followsEarlier;
  command.retain();
  link(command, after);
  command.position_ = ++enqueued_;
  unfinished_.push_back(command);
  if (fence.precedesLater && !isInOrder()) {
    barrier_ = &command;
  }
  if (command.blockers_ == 0) {
    ready.push(command);
  }
}

void Queue::link(Command& command, const Events& after) {
  try {
    for (Event* event : after) {
      command.dependOn(*event);
    }
    if (barrier_ != nullptr) {
      command.dependOn(*barrier_);
    }
    for (auto earlier = unfinished_.rbegin(); command.followsAll_ && earlier != unfinished_.rend(); ++earlier) {
      command.dependOn(*earlier);
      if (earlier->followsAll_) {
        break;
      }
    }
  } catch (const std::bad_alloc&) {
    // The edges made so far point to the command, so it has to pass through the graph.
    command.isDoomed_ = true;
    command.followsAll_ = false;
    noteFailure(CL_OUT_OF_HOST_MEMORY);
  }
}

void Queue::remove(Command& command) {
  unfinished_.erase(unfinished_.iterator_to(command));
  if (barrier_ == &command) {
    barrier_ = nullptr;
  }
}

void Queue::finish() {
  recoverFromFork();
  GraphLock lock;
  if (unfinished_.empty()) {
    return;
  }
  Ref<Command> last = unfinished_.back();
  lock.unlock();
  if (!last->followsAll_) {
    last = make<Command>(*this, CL_COMMAND_MARKER, nullptr);
    enqueue(*last, {}, {.followsEarlier = true});
  }
  last->awaitEnd();
}

void Queue::finishUsersOf(const Context& context, const Extent& memory) {
  recoverFromFork();
  std::vector<Ref<Command>> users;
  GraphLock lock;
  for (Queue& queue : allQueues) {
    for (Command& command : queue.unfinished_) {
      if (&command.context() == &context && command.mayUse(memory)) {
        users.emplace_back(command);
      }
    }
  }
  lock.unlock();
  // The last is likely to end last, and then this thread sleeps only once.
  std::for_each(users.rbegin(), users.rend(), [](const Ref<Command>& user) { user->awaitEnd(); });
}

std::vector<Command*> Queue::startedCommands() {
  std::vector<Command*> started;
  for (Queue& queue : allQueues) {
    for (Command& command : queue.unfinished_) {
      if (command.blockers_ == 0) {
        started.push_back(&command);
      }
    }
  }
  return started;
}

}  // namespace weft::platform
